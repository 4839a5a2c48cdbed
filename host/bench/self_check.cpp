#include "bench/self_check.h"

#include <fmt/ranges.h>

#include <glm/gtc/matrix_transform.hpp>
#include <map>
#include <mutex>

#include "bench/models.h"
#include "bench/orbit.h"
#include "image/compare.h"
#include "image/decode.h"
#include "image/encode.h"
#include "render/output.h"
#include "scene/read/document.h"

namespace shadecast {
namespace {

constexpr const char* scene_text = R"({
  "image": {"width": 96, "height": 96, "samples": 4},
  "bounces": 1, "bake": {"resolution": 12, "paths": 16},
  "lights": [{"type": "directional", "to_light": [1, 2, 1], "shadows": true}],
  "materials": {"mesh": {"color": "#e08040"}, "ball": {}},
  "objects": [{"sphere": {}, "material": "mesh"},
              {"sphere": {"center": [0.6, 0.5, 0.3], "radius": 0.35}, "material": "ball"}]})";

/// Finer than the pixels, so that its mipmaps are read.
SourceImage checkerboard() {
  Image image(512, 512);
  for (int i = 0; i < 512 * 512; ++i) {
    const bool white = (i / 32 + i / (32 * 512)) % 2 == 0;
    image.pixels[i] = white ? Rgba8{250, 250, 250, 255} : Rgba8{40, 90, 220, 255};
  }
  return {"checkerboard", Blob::from(encode_png(image))};
}

/// A ring of dim lamps that cast shadows, one more than the leaner kernels can hold.
std::string many_lamps() {
  std::vector<std::string> lamps;
  for (unsigned i = 0; i <= few_lamps; ++i) {
    const glm::dvec3 at = orbit_direction(360.0 * i / (few_lamps + 1), 30.0);
    lamps.push_back(fmt::format(
        R"({{"type": "directional", "to_light": [{}, {}, {}], "intensity": 0.1, "shadows": true}})",
        at.x, at.y, at.z));
  }
  return fmt::format("[{}]", fmt::join(lamps, ","));
}

/// Beads around the equator, enough of them that their mesh is stored once and instanced.
void add_beads(SceneDescription& description) {
  constexpr int count = 128;
  ObjectDescription bead = description.objects[0];
  for (int i = 0; i < count; ++i) {
    const glm::dvec3 at = orbit_direction(360.0 * i / count, 20.0 * (i % 4) - 30.0);
    bead.transform = glm::scale(glm::translate(glm::dmat4(1.0), at), glm::dvec3(0.1));
    description.objects.push_back(bead);
  }
}

struct StageRecipe {
  const char* name;
  std::vector<Setting> settings;  ///< Changes to `scene_text`.
  int views = 1;
  bool has_beads = false;
};

SelfCheckStage stage_of(const StageRecipe& recipe) {
  SceneDocument document = SceneDocument::from_text(scene_text, "self-check", {});
  for (const Setting& setting : recipe.settings) document.set(setting.key, setting.value);
  SceneDescription description = document.describe();
  description.objects[0].asset = std::make_shared<Asset>(bumpy_ball(16));
  description.materials["ball"].values.color_map.texture = 0;
  description.images.push_back(checkerboard());
  if (recipe.has_beads) add_beads(description);
  return {recipe.name, SceneLoader().load(std::move(description)), recipe.views};
}

std::map<std::string, std::string> files_of(Renderer& renderer, const SelfCheckStage& stage) {
  const Scene& scene = stage.scene;
  OutputOptions options{.depth_format = FloatFormat::png16};
  for (const PassRow& row : pass_table) {
    if (row.pixel_bytes() == 4) options.passes.add(row.value);  // Those that a PNG can hold.
  }
  std::map<std::string, std::string> files;
  std::mutex mutex;
  render_files(renderer, scene, orbit_views(stage.views, scene.image), options,
               [&](std::size_t view, Pass pass, std::string_view bytes) {
                 const std::scoped_lock lock(mutex);
                 files[fmt::format("{}{}", view, file_suffix(pass, scene, options))] = bytes;
               });
  return files;
}

}  // namespace

std::vector<SelfCheckStage> self_check_stages() {
  const Setting pbr{"materials.mesh.model", "pbr"};
  const Setting layers{"materials.ball.color", "[1, 1, 1, 0.7]"};
  const Setting tone_map{"image.tone_map", "agx"};
  const Setting baked{"integrator", "baked"}, path{"integrator", "path"};
  const Setting small{"image", R"({"width": 64, "height": 64, "samples": 4})"};
  const StageRecipe recipes[] = {
      {.name = "opaque", .views = 3},
      {.name = "pbr", .settings = {pbr}},
      {.name = "instanced", .settings = {pbr, tone_map}, .has_beads = true},
      {.name = "layered", .settings = {pbr, layers}, .views = 3},
      {.name = "many-lamps", .settings = {small, {"lights", many_lamps()}}},
      {.name = "baked", .settings = {small, pbr, tone_map, baked}},
      {.name = "baked-layered", .settings = {small, pbr, tone_map, baked, layers}},
      {.name = "path", .settings = {small, pbr, tone_map, path}},
      {.name = "path-layered", .settings = {small, pbr, tone_map, path, layers}}};
  std::vector<SelfCheckStage> stages;
  for (const StageRecipe& recipe : recipes) stages.push_back(stage_of(recipe));
  return stages;
}

SelfCheck check_against(Renderer& renderer, Renderer& reference) {
  SelfCheck check;
  const Limit pixels = Limits().image_pixels;
  for (const SelfCheckStage& stage : self_check_stages()) {
    const auto found = files_of(renderer, stage);
    for (const auto& [name, expected] : files_of(reference, stage)) {
      const std::string image = fmt::format("{}/{}", stage.name, name);
      const double share = compare_images(decode_image(found.at(name), image, pixels),
                                          decode_image(expected, image, pixels), 2)
                               .differing_share();
      if (share > check.differing_share) check = {share, image};
    }
  }
  return check;
}

}  // namespace shadecast
