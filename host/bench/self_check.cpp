#include "bench/self_check.h"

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
  "image": {"width": 128, "height": 128, "samples": 4},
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

/// Each adds to those before it, and needs the next variant of the kernels.
struct Stage {
  const char* name;
  const char* key;
  const char* value;
};
constexpr Stage stages[] = {
    {"opaque", "version", "1"},
    {"layered", "materials",
     R"({"mesh": {"color": "#e08040", "model": "pbr"}, "ball": {"color": [1, 1, 1, 0.7]}})"},
    {"tone-mapped", "image", R"({"width": 64, "height": 64, "samples": 4, "tone_map": "agx"})"},
    {"baked", "integrator", "baked"}};

Scene built_in_scene(const SceneDocument& document) {
  SceneDescription description = document.describe();
  description.objects[0].asset = std::make_shared<Asset>(bumpy_ball(16));
  description.materials["ball"].values.color_map.texture = 0;
  description.images.push_back(checkerboard());
  return SceneLoader().load(std::move(description));
}

std::map<std::string, std::string> files_of(Renderer& renderer, const Scene& scene) {
  OutputOptions options{.depth_format = FloatFormat::png16};
  for (const PassRow& row : pass_table) {
    if (row.pixel_bytes() == 4) options.passes.add(row.value);  // Those that a PNG can hold.
  }
  std::map<std::string, std::string> files;
  std::mutex mutex;
  render_files(renderer, scene, orbit_views(3, scene.image), options,
               [&](std::size_t view, Pass pass, std::string_view bytes) {
                 const std::scoped_lock lock(mutex);
                 files[fmt::format("{}{}", view, file_suffix(pass, scene, options))] = bytes;
               });
  return files;
}

}  // namespace

SelfCheck check_against(Renderer& renderer, Renderer& reference) {
  SelfCheck check;
  const Limit pixels = Limits().image_pixels;
  SceneDocument document = SceneDocument::from_text(scene_text, "self-check", {});
  for (const Stage& stage : stages) {
    document.set(stage.key, stage.value);
    const Scene scene = built_in_scene(document);
    const auto found = files_of(renderer, scene);
    for (const auto& [name, expected] : files_of(reference, scene)) {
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
