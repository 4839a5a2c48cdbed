#include "batch/job/recipe.h"

#include <set>

#include "batch/store/stamp.h"
#include "io/hash.h"
#include "session/documents.h"

namespace shadecast {
namespace {

constexpr const char* sampler_names[] = {"sphere",     "upper",  "ring", "random",
                                         "hammersley", "camera", "file"};
constexpr const char* all_dialect_names[] = {"nerfstudio", "nerf",    "colmap",
                                             "opencv",     "zero123", "trellis"};
constexpr const char* depth_format_names[] = {"npy", "exr", "png16"};

std::string range_json(const std::optional<Range>& range) {
  return range ? fmt::format("[{}, {}]", range->low, range->high) : "null";
}

/// Of the cameras themselves, so that the file's name and spelling do not matter.
std::string checksum_of_cameras(const ViewPlan& plan, const ImageSettings& image) {
  std::string numbers;
  for (const GivenCamera& camera : plan.given) {
    numbers += json_vector(camera.position) + json_matrix(camera.axes);
    if (!camera.lens) continue;
    const Viewpoint view = camera.viewpoint(image);
    numbers += json_vector({view.focal_length, view.orthographic}) +
               json_vector({view.principal_point, 0.0});
  }
  return checksum_of(numbers);
}

std::vector<std::string> checksums_of_files(std::span<const SceneDescription> variants) {
  std::set<std::string> known;
  std::vector<std::string> checksums;
  const auto add = [&](const std::string& name, const Blob& file) {
    if (known.insert(name).second) checksums.push_back(json_string(checksum_of(file.bytes)));
  };
  for (const SceneDescription& scene : variants) {
    for (const SourceImage& image : scene.images) add(image.name, image.file);
    if (scene.environment) add(scene.environment->image.name, scene.environment->image.file);
    for (const ObjectDescription& object : scene.objects) {
      if (!object.file.empty()) add(object.file, read_file(object.file));
    }
  }
  return checksums;
}

JsonObject describe_options(const Job& job, const ImageSettings& image) {
  const BatchOptions& options = job.options;
  const OutputOptions& files = job.render.files;
  std::vector<std::string> passes, dialects, sweeps;
  for (const PassRow& row : files.passes.rows()) passes.push_back(json_string(row.name));
  for (const Dialect dialect : job.dialects) {
    dialects.push_back(json_string(all_dialect_names[static_cast<int>(dialect)]));
  }
  for (const std::string& sweep : options.sweeps) sweeps.push_back(json_string(sweep));

  JsonObject json;
  json.number("width", image.width)
      .number("height", image.height)
      .number("samples", image.samples)
      .text("views", fmt::format("{}:{}", sampler_names[static_cast<int>(job.views.sampler)],
                                 job.views.count))
      .json("elevation", range_json(job.views.elevation_degrees))
      .json("distance", range_json(job.views.distance))
      .json("seed", std::to_string(options.seed))
      .json("cameras", json_list(dialects))
      .text("world_up", job.world_z_up ? "z" : "y")
      .json("passes", json_list(passes))
      .text("depth_format", depth_format_names[static_cast<int>(files.depth_format)])
      .text("normal_space", job.render.scene.normals_in_camera_space ? "camera" : "world")
      .text("png", files.small_png ? "small" : "fast");
  if (!job.views.given.empty())
    json.text("camera_file_crc32", checksum_of_cameras(job.views, image));
  if (!options.preset.empty()) json.text("preset", options.preset);
  if (options.keep_units) json.json("keep_units", "true");
  if (job.writes(Dialect::colmap)) json.number("points", options.colmap_points);
  if (options.turntable) json.number("turntable_fps", options.frames_per_second);
  if (job.views.moves_in) json.json("moves_in", "true");
  if (!sweeps.empty()) json.json("sweeps", json_list(sweeps));
  return json;
}

/// What would fail for every asset alike is refused before the first.
void require_lenses(const Job& job, const SceneDescription& description) {
  ViewPlan plan = job.views;
  if (plan.sampler != Sampler::file) plan = {};
  const Scene stand_in{.image = description.image, .camera = description.camera};
  const std::vector<Viewpoint> views = make_views(plan, stand_in, {}, {});
  for (const Dialect dialect : job.dialects) require_expressible(dialect, views, stand_in.image);
}

Recipe make_recipe(const Job& job, const SceneDocument& document) {
  const SceneOptions& options = job.render.scene;
  Recipe recipe;
  for (const std::vector<Setting>& settings : job.sweep.variants) {
    recipe.variants.push_back(
        describe_document(with_settings(document, settings, options), options));
    require_lenses(job, recipe.variants.back());
  }
  const std::vector<std::string> checksums = checksums_of_files(recipe.variants);
  recipe.uses_files = !checksums.empty();
  recipe.options_json = describe_options(job, recipe.variants[0].image)
                            .json("scene", document.text())
                            .json("scene_files_crc32", json_list(checksums))
                            .line();
  recipe.options_id = fmt::format("{:016x}", stable_hash(recipe.options_json));
  return recipe;
}

}  // namespace

Recipe Recipe::for_assets(const Job& job) {
  return make_recipe(job, asset_document(job.render.scene));
}

Recipe Recipe::for_scene(const Job& job, const Path& scene) {
  return make_recipe(job, scene_document(scene, job.render.scene));
}

}  // namespace shadecast
