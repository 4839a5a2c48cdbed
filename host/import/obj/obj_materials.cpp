#include "import/obj/obj_materials.h"

#include <algorithm>

#include "image/decode.h"
#include "import/common/bump_map.h"
#include "import/common/signature.h"
#include "import/common/words.h"

namespace shadecast {
namespace {

TextureMap add_map(Source& source, const MtlMaterial& mtl, const MtlMap& map) {
  if (map.file.empty()) return {};
  TextureMap use = map.use;
  use.texture = source.add_image_file(map.file, mtl.folder);
  use.channel = map.channel.value_or(0);
  return use;
}

glm::vec3 unit_color(Source& source, const MtlMaterial& mtl, glm::vec3 color) {
  // A little over 1 is an artist's boost. Far over, the exporter wrote bytes.
  constexpr float max_boost = 10.0f;
  if (std::max({color.r, color.g, color.b}) > max_boost) {
    source.repair("colour range", fmt::format("material {} is read as 0..255", mtl.name));
    color /= 255.0f;
  }
  return glm::clamp(color, 0.0f, 1.0f);
}

bool has_blenders_colors(const Source& source, const MtlMaterial& mtl) {
  return mtl.from_blender || source.options().as_blender;
}

void set_color(Source& source, const MtlMaterial& mtl, Material& material) {
  glm::vec3 color = unit_color(source, mtl, mtl.diffuse.value_or(glm::vec3(1)));
  if (color == glm::vec3(0) && !mtl.diffuse_map.file.empty()) {
    source.repair("black Kd ignored", fmt::format("material {} has a map_Kd", mtl.name));
    color = glm::vec3(1);
  }
  material.color_map = add_map(source, mtl, mtl.diffuse_map);
  // Photogrammetry programs write one grey for every material. In Blender a map replaces any
  // colour.
  const bool is_grey = color == glm::vec3(color.r) && color.r < 1;
  if (material.color_map && (is_grey || has_blenders_colors(source, mtl))) {
    if (!has_blenders_colors(source, mtl))
      source.repair("grey Kd ignored", fmt::format("material {} has a map_Kd", mtl.name));
    color = glm::vec3(1);
  }
  material.color = {color, 1.0f};

  material.emission = glm::max(mtl.emission.value_or(glm::vec3(0)), 0.0f);
  material.emission_map = add_map(source, mtl, mtl.emission_map);
  if (material.emission_map && material.emission == glm::vec3(0)) material.emission = glm::vec3(1);
  // The factor was meant for the map's few bright texels, not for the whole surface.
  if (!material.emission_map && !mtl.emission_map.file.empty()) material.emission = glm::vec3(0);
}

void set_highlight(Source& source, const MtlMaterial& mtl, SourceMaterial& result) {
  Material& material = result.values;
  material.specular = glm::vec3(0);
  constexpr float first_with_highlight = 2;  // Of the `illum` models.
  if (mtl.illumination.value_or(first_with_highlight) < first_with_highlight) return;
  if (mtl.shininess && *mtl.shininess <= 0) return;

  material.specular_map = add_map(source, mtl, mtl.specular_map);
  material.specular =
      unit_color(source, mtl, mtl.specular.value_or(glm::vec3(material.specular_map ? 1 : 0)));
  result.shininess = mtl.shininess;
  // Below this exponent a highlight covers the whole lit side, so it fades instead of whitening it.
  constexpr float broad = 10.0f;
  material.specular *= std::min(1.0f, mtl.shininess.value_or(broad) / broad);
}

/// The PBR extension of MTL. Without it, Blender writes its roughness and metalness maps as those
/// of shininess and reflection, its roughness r as Ns = 1000 (1 - r)^2, and its metalness as Ka.
void set_pbr(Source& source, const MtlMaterial& mtl, Material& material) {
  const auto map = [&](const MtlMap& own, const MtlMap& blenders) {
    return add_map(source, mtl, own.file.empty() && mtl.from_blender ? blenders : own);
  };
  material.roughness_map = map(mtl.roughness_map, mtl.shininess_map);
  material.metallic_map = map(mtl.metallic_map, mtl.reflection_map);
  const bool reflects = mtl.illumination == 3.0f || mtl.illumination == 6.0f;
  if (mtl.ambient && reflects) material.metallic = mtl.ambient->r;
  if (!mtl.roughness && !mtl.metallic && !material.roughness_map && !material.metallic_map &&
      material.metallic == 0)
    return;
  material.model = Model::pbr;
  if (mtl.from_blender && mtl.shininess) {
    material.roughness = 1 - std::sqrt(std::clamp(*mtl.shininess / 1000, 0.0f, 1.0f));
  }
  const auto factor = [](const TextureMap& map, std::optional<float> given, float usual) {
    return map ? 1.0f : std::clamp(given.value_or(usual), 0.0f, 1.0f);
  };
  material.roughness = factor(material.roughness_map, mtl.roughness, material.roughness);
  material.metallic = factor(material.metallic_map, mtl.metallic, material.metallic);
}

void set_normal_map(Source& source, const MtlMaterial& mtl, Material& material) {
  const bool is_bump = mtl.normal_map.file.empty();
  const MtlMap& map = is_bump ? mtl.bump_map : mtl.normal_map;
  const TextureMap use = add_map(source, mtl, map);
  if (use && (!is_bump || holds_normals(source, use.texture))) material.normal_map = use;
  material.normal_scale = map.bump_scale;
}

float opacity(Source& source, const MtlMaterial& mtl) {
  // Blender 2.7 writes `d 0` where the map alone decides.
  if (mtl.opacity == 0.0f && !mtl.opacity_map.file.empty()) return 1;
  if (mtl.opacity) return *mtl.opacity;
  if (mtl.transparency == 1.0f) {
    source.repair("Tr 1 read as opaque", fmt::format("material {}", mtl.name));
    return 1;
  }
  return 1 - mtl.transparency.value_or(0);
}

void set_opacity(Source& source, const MtlMaterial& mtl, Material& material) {
  material.color.a = std::clamp(opacity(source, mtl), 0.0f, 1.0f);
  TextureMap map = add_map(source, mtl, mtl.opacity_map);
  // The colour texture's alpha counts anyway, and must not count twice.
  if (map &&
      (map.texture != material.color_map.texture || mtl.opacity_map.channel.value_or(3) != 3)) {
    const SourceImage& image = source.asset.images[map.texture];
    const bool has_alpha = read_image_header(image.file.bytes, image.name).has_alpha;
    map.channel = mtl.opacity_map.channel.value_or(has_alpha ? 3 : 0);
    material.opacity_map = map;
  }
  if (material.color.a < 1 || material.opacity_map) material.alpha_mode = AlphaMode::blend;
}

SourceMaterial convert(Source& source, const MtlMaterial& mtl) {
  SourceMaterial result{.name = mtl.name,
                        .srgb_colors = !has_blenders_colors(source, mtl),
                        .alpha_from_texture = !mtl.from_blender || !mtl.opacity_map.file.empty()};
  set_color(source, mtl, result.values);
  set_highlight(source, mtl, result);
  set_pbr(source, mtl, result.values);
  set_normal_map(source, mtl, result.values);
  set_opacity(source, mtl, result.values);
  return result;
}

/// Blanks separate libraries, but exporters also leave them unquoted inside a name.
std::size_t first_name_size(std::string_view names) {
  if (names.starts_with('"')) return std::min(names.find('"', 1), names.size() - 1) + 1;
  constexpr std::string_view extension = ".mtl";
  for (std::size_t i = extension.size(); i < names.size(); ++i) {
    if (is_blank(names[i]) &&
        is_keyword(names.substr(i - extension.size(), extension.size()), extension)) {
      return i;
    }
  }
  return names.size();
}

}  // namespace

void ObjMaterials::read_libraries(std::string_view names) {
  while (!names.empty()) {
    const std::size_t size = first_name_size(names);
    read_library(unquoted(names.substr(0, size)));
    names = trimmed(names.substr(size));
  }
}

void ObjMaterials::read_library(std::string_view name) {
  if (!names_read_.emplace(name).second) return;
  std::optional<Path> file = source_.find(name);
  if (!file) {
    // People rename the pair of files, and the statement keeps the old name.
    const std::string namesake = source_.path().filename().replace_extension(".mtl");
    file = source_.find(namesake);
    if (!file) return source_.repair("missing material library", std::string(name));
    source_.repair("mended path", fmt::format("{} is {}", name, namesake));
  }
  if (!files_read_.insert(std::filesystem::canonical(*file)).second) return;
  const Blob content = source_.read(*file);
  require_matching_content(content.bytes, ".mtl", file->native());
  read_mtl(content.bytes, *file, library_);
}

int ObjMaterials::use(const std::optional<std::string>& name) {
  if (!name && library_.size() != 1) return -1;
  const auto found = name ? library_.find(*name) : library_.begin();
  if (found == library_.end()) {
    // Blender's names for "no material".
    if (name != "(null)" && name != "None") source_.repair("missing material", *name);
    return -1;
  }
  if (!name) source_.repair("material without usemtl", found->first);
  std::vector<SourceMaterial>& materials = source_.asset.materials;
  const auto [known, is_new] = used_.try_emplace(found->first, static_cast<int>(materials.size()));
  if (is_new) materials.push_back(convert(source_, found->second));
  return known->second;
}

void ObjMaterials::finish() {
  for (const auto& [name, material] : library_) {
    for (const std::string& file : material.named_files) source_.mention(file, material.folder);
  }
  reveal_if_all_invisible();
}

void ObjMaterials::reveal_if_all_invisible() {
  Asset& asset = source_.asset;
  for (const Mesh& mesh : asset.meshes) {
    if (mesh.material < 0 || asset.materials[mesh.material].values.color.a > 0) return;
  }
  // Some exporters take `d` for transparency.
  for (SourceMaterial& material : asset.materials) {
    source_.repair("d 0 read as opaque", "every material would be invisible");
    material.values.color.a = 1;
    material.values.alpha_mode = AlphaMode::opaque;
  }
}

}  // namespace shadecast
