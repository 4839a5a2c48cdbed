#include "import/assimp/assimp.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "image/decode.h"
#include "import/assimp/transfer.h"
#include "import/common/asset_fault.h"
#include "import/common/bump_map.h"
#include "import/common/words.h"
#include "import/external/external.h"
#include "io/child_process.h"
#include "io/programs.h"

namespace shadecast {
namespace {

std::string run_assimp(const Source& source) {
  const Limits& limits = source.limits();
  std::vector<std::string> arguments{source.name()};
  for (const Limit& limit : {limits.triangles, limits.spheres, limits.parts, limits.nesting,
                             limits.unpacked_bytes, limits.import_bytes}) {
    arguments.push_back(fmt::format("{}={}", limit.name, limit.value));
  }
  if (source.options().clips != Clips::none) arguments.emplace_back(clips_argument);
  ChildProcess child(find_shipped_program("shadecast-assimp"), arguments);
  child.feed(source.file());
  const ExitStatus status = child.finish(Seconds(limits.import_seconds.value));
  if (status.succeeded()) return std::move(child.output);

  if (status.timed_out) {
    source.fail(
        "assimp was stopped after {} s; the file is damaged, or needs a higher --limit "
        "import-seconds",
        limits.import_seconds.value);
  }
  constexpr std::size_t longest = 1000;
  const std::string_view message = trimmed(child.errors).substr(0, longest);
  if (status.code == converter_refused) throw Error("{}", message);
  source.fail("assimp {}, so the file is probably damaged; export it again, or as glTF{}{}",
              status.describe(), message.empty() ? "" : ": ", message);
}

/// Moves the images into the asset, finding those that are only named, and renumbers the maps.
void adopt_images(Asset& converted, Source& source) {
  std::vector<int> numbers;
  for (SourceImage& image : converted.images) {
    if (image.file.bytes.empty()) {
      numbers.push_back(source.add_image_file(image.name));
    } else {
      numbers.push_back(static_cast<int>(source.asset.images.size()));
      source.asset.images.push_back(std::move(image));
    }
  }
  for (SourceMaterial& material : converted.materials) {
    Material& m = material.values;
    // An emission's factor was meant for the map's few bright texels, not for the whole surface.
    if (m.emission_map) m.emission = glm::vec3(0);
    for_each_map(m, [&](TextureMap& map, bool) {
      if (map) map.texture = numbers[map.texture];
    });
    if (material.normal_map_is_bump && m.normal_map &&
        !holds_normals(source, m.normal_map.texture)) {
      m.normal_map = {};
    }
  }
}

/// In these formats a texture takes the place of its factor, which is kept for when it is missing.
void let_maps_replace_factors(Material& material, const std::vector<SourceImage>& images) {
  if (material.color_map) material.color = {glm::vec3(1), material.color.a};
  if (material.emission_map) material.emission = glm::vec3(1);
  if (material.metallic_map) material.metallic = 1;
  if (material.roughness_map) material.roughness = 1;
  if (!material.opacity_map) return;
  material.color.a = 1;
  material.alpha_mode = AlphaMode::blend;
  if (material.opacity_map.texture == material.color_map.texture) {
    material.opacity_map = {};  // The colour texture's alpha counts anyway.
  } else {
    const SourceImage& image = images[material.opacity_map.texture];
    material.opacity_map.channel =
        read_image_header(image.file.bytes, image.name).has_alpha ? 3 : 0;
  }
}

/// COLLADA exporters disagree on whether 1 or 0 is opaque.
void reveal_if_all_invisible(Source& source) {
  Asset& asset = source.asset;
  for (const Mesh& mesh : asset.meshes) {
    if (mesh.material < 0 || asset.materials[mesh.material].values.color.a > 0) return;
  }
  for (SourceMaterial& material : asset.materials) {
    source.repair("opacity 0 read as opaque", "every material would be invisible");
    material.values.color.a = 1;
    material.values.alpha_mode = AlphaMode::opaque;
  }
}

bool is_black(const Mesh& mesh) {
  return std::ranges::all_of(mesh.colors, [](glm::vec3 color) { return color == glm::vec3(0); });
}

/// Modelling programs export colour sets that no material shows: masks for a game's shaders beside
/// a texture, and sets that were never painted.
void drop_unused_colors(bool is_fbx, Source& source) {
  Asset& asset = source.asset;
  const bool all_black = std::ranges::all_of(asset.meshes, is_black);
  for (Mesh& mesh : asset.meshes) {
    const bool textured = mesh.material >= 0 && asset.materials[mesh.material].values.color_map;
    if (!all_black && !(textured && (is_fbx || is_black(mesh)))) continue;
    if (std::ranges::count(mesh.colors, glm::vec4(1)) < std::ssize(mesh.colors)) {
      source.repair("ignored colours",
                    textured ? "vertex colours beside a texture" : "every vertex is black");
    }
    mesh.colors.clear();
  }
}

/// assimp holds positions in floats, whose spacing grows with the distance from the origin.
std::optional<Repair> lost_precision(const Asset& asset) {
  double extent = 0, reach = 0;  // The largest of any mesh, so that one small part does not count.
  for (const Mesh& mesh : asset.meshes) {
    if (mesh.positions.size() < 2) continue;
    for (int axis = 0; axis < 3; ++axis) {
      double low = HUGE_VAL, high = -HUGE_VAL;
      for (const glm::dvec3& position : mesh.positions) {
        if (!std::isfinite(position[axis])) continue;
        low = std::min(low, position[axis]);
        high = std::max(high, position[axis]);
      }
      extent = std::max(extent, high - low);
      reach = std::max({reach, high, -low});
    }
  }
  constexpr double fewest_steps = 1000;  // About one for each pixel of a picture.
  if (extent >= fewest_steps * FLT_EPSILON * reach) return std::nullopt;
  return Repair{"lost precision", fmt::format("a size of {:.3g} at {:.3g} from the origin is too "
                                              "fine for floats; save it as PLY or OBJ",
                                              extent, reach)};
}

/// Takes assimp's materials, and returns the rest of what it read.
Asset read_materials(Source& source) {
  Asset converted = unpack_asset(run_assimp(source));
  if (const std::string_view fault = asset_fault(converted); !fault.empty()) {
    source.fail("the file is damaged: in what assimp made of it, {}", fault);
  }
  source.asset.others = std::move(converted.others);
  adopt_images(converted, source);
  source.asset.materials = std::move(converted.materials);
  for (SourceMaterial& material : source.asset.materials) {
    let_maps_replace_factors(material.values, source.asset.images);
  }
  if (lower_extension(source.path()) != ".3mf") {
    if (const std::optional<Repair> loss = lost_precision(converted))
      converted.repairs.push_back(*loss);
  }
  return converted;
}

/// `advice` ends each repair that ufbx would have spared.
void adopt_shapes(Asset converted, std::string_view advice, Source& source) {
  Asset& asset = source.asset;
  asset.meshes = std::move(converted.meshes);
  asset.instances = std::move(converted.instances);
  asset.from_file = converted.from_file;
  asset.animation = std::move(converted.animation);
  for (Repair& repair : converted.repairs) {
    if (repair.detail == key_curves && source.options().clips == Clips::listed) {
      Animation listed = *asset.animation;
      listed.is_only_listed = true;
      asset.animation = std::make_shared<const Animation>(std::move(listed));
      continue;
    }
    if (repair.kind == needs_ufbx)
      repair.detail += fmt::format(" may be drawn wrongly; {}", advice);
    source.repair(std::move(repair.kind), std::move(repair.detail));
  }
}

/// assimp is always there and is faster, so ufbx reads only the files that need it.
void read_fbx(Source& source) {
  Asset converted;
  try {
    converted = read_materials(source);
  } catch (const Error& error) {
    if (!contains(error.what(), "assimp cannot read") &&
        !contains(error.what(), "probably damaged"))
      throw;
    if (import_with_ufbx(source)) return;
    throw Error("{}; if it is of version 6100 or older, {}", error.what(), fbx_converter.advice);
  }
  const auto asks_for_ufbx = [](const Repair& repair) {
    return repair.kind == needs_ufbx || repair.kind == "lost precision";
  };
  if (std::ranges::none_of(converted.repairs, asks_for_ufbx))
    return adopt_shapes(std::move(converted), {}, source);
  try {
    if (!import_with_ufbx(source))
      return adopt_shapes(std::move(converted), fbx_converter.advice, source);
  } catch (const Error& error) {
    if (!contains(error.what(), "ufbx cannot read")) throw;
    return adopt_shapes(std::move(converted), "ufbx cannot read this file", source);
  }
  for (Repair& repair : converted.repairs) {
    if (repair.kind == "skipped texture") source.repair(repair.kind, repair.detail);
  }
}

}  // namespace

void import_with_assimp(Source& source) {
  const std::string extension = lower_extension(source.path());
  extension == ".fbx" ? read_fbx(source) : adopt_shapes(read_materials(source), {}, source);
  if (extension != ".3mf") drop_unused_colors(extension == ".fbx", source);
  reveal_if_all_invisible(source);
}

}  // namespace shadecast
