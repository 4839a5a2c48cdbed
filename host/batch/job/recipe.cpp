#include "batch/job/recipe.h"

#include <set>

#include "batch/store/record.h"
#include "import/common/words.h"
#include "io/json.h"
#include "io/without_folders.h"
#include "scene/look/shader_materials.h"
#include "session/documents.h"
#include "session/key_effects.h"

namespace shadecast {
namespace {

constexpr const char* sampler_names[] = {"sphere",     "upper",  "ring", "random",
                                         "hammersley", "camera", "file", "angles"};
constexpr const char* all_dialect_names[] = {"nerfstudio", "nerf",    "colmap",
                                             "opencv",     "zero123", "trellis"};

std::string_view name_of(FloatFormat format) {
  return float_formats[static_cast<int>(format)].name;
}

Json range_json(const std::optional<Range>& range) {
  return range ? Json::array({json_number(range->low), json_number(range->high)}) : Json();
}

/// Of the cameras themselves, so that the file's name and spelling do not matter. Stored datasets
/// hold this, so the text that is summed must not change.
std::string checksum_of_cameras(const ViewPlan& plan, const ImageSettings& image) {
  const auto text = [](glm::dvec3 v) {
    return fmt::format("[{}, {}, {}]", v.x + 0.0, v.y + 0.0, v.z + 0.0);  // -0 + 0 is 0.
  };
  std::string numbers;
  for (const GivenCamera& camera : plan.given) {
    const glm::dmat3 rows = glm::transpose(camera.axes);
    numbers += fmt::format("{}[{}, {}, {}]", text(camera.position), text(rows[0]), text(rows[1]),
                           text(rows[2]));
    if (!camera.lens) continue;
    const Viewpoint view = camera.viewpoint(image);
    numbers += text({view.focal_length, view.orthographic}) + text({view.principal_point, 0.0});
  }
  return checksum_of(numbers);
}

std::vector<std::string> checksums_of_files(std::span<const SceneDescription> variants) {
  std::set<std::string> known;
  std::vector<std::string> checksums;
  const auto add = [&](const std::string& name, const Blob& file) {
    if (known.insert(name).second) checksums.push_back(checksum_of(file.bytes));
  };
  for (const SceneDescription& scene : variants) {
    for (const SourceImage& image : scene.images) add(image.name, image.file);
    if (const auto& sky = scene.environment; sky && sky->image)
      add(sky->image->name, sky->image->file);
    for (const ObjectDescription& object : scene.objects) {
      if (object.file.empty() || !known.insert(object.file).second) continue;
      checksums.push_back(object.asset ? object.asset->file.checksum
                                       : Stamp::take(object.file).checksum);
    }
  }
  return checksums;
}

Json describe_options(const Job& job, const ImageSettings& image) {
  const BatchOptions& options = job.options;
  const OutputOptions& files = job.render.files;
  Json passes = Json::array(), dialects = Json::array();
  for (const PassRow& row : files.passes.rows()) passes.push_back(row.name);
  for (const Dialect dialect : job.dialects) {
    dialects.push_back(all_dialect_names[static_cast<int>(dialect)]);
  }
  const char* sampler = sampler_names[static_cast<int>(job.views.sampler)];
  Json json{{"width", image.width},
            {"height", image.height},
            {"samples", image.samples},
            {"views", fmt::format("{}:{}", sampler, job.views.count)},
            {"elevation", range_json(job.views.elevation_degrees)},
            {"distance", range_json(job.views.distance)},
            {"seed", job.render.scene.seed},
            {"cameras", dialects},
            {"world_up", job.world_z_up ? "z" : "y"},
            {"passes", passes},
            {"depth_format", name_of(files.depth_format)},
            {"normal_space", job.render.scene.normals_in_camera_space ? "camera" : "world"},
            {"png", files.small_png ? "small" : "fast"}};
  if (!job.views.given.empty()) json["camera_file_crc32"] = checksum_of_cameras(job.views, image);
  if (!options.preset.empty()) json["preset"] = options.preset;
  // Any other axis for all formats is in the scene.
  if (!job.given_up.by_extension.empty()) json["up"] = job.given_up.by_extension;
  if (!options.preset.empty() && job.given_up.all == "y") json["up"]["all"] = "y";
  if (options.keep_units) json["keep_units"] = true;
  if (job.writes(Dialect::colmap)) json["points"] = job.colmap_points();
  if (!options.geometry.empty() && job.writes_mesh) json["geometry"].push_back("mesh");
  if (job.writes_points) json["geometry"].push_back(fmt::format("points:{}", job.sample_points()));
  if (job.writes_coco) json["annotations"] = "coco";
  if (files.picture() == Pass::float_color)
    json["color_format"] = files.color_format == ColorFormat::exr ? "exr" : "npy";
  for (const glm::dvec2 angles : job.views.angles_degrees)
    json["angles"].push_back({json_number(angles.x), json_number(angles.y)});
  if (options.turntable) json["turntable_fps"] = options.frames_per_second;
  if (job.views.moves_in) json["moves_in"] = true;
  if (!options.sweeps.empty()) json["sweeps"] = job.sweep.summaries;
  if (files.passes.has(Pass::position)) json["position_format"] = name_of(files.position_format);
  if (files.passes.has(Pass::float_normal)) json["normal_format"] = name_of(files.normal_format);
  if (job.views.fov_degrees) json["fov"] = range_json(job.views.fov_degrees);
  if (job.views.fit != Fit::usual && !job.views.distance) json["distance"] = "fit";
  for (const Variation& each : job.render.scene.variations) json["vary"].push_back(each.summary());
  for (const Variation& each : job.render.scene.view_variations)
    json["vary_view"].push_back(each.summary());
  return json;
}

/// What would fail for every asset alike is refused before the first.
void require_lenses(const Job& job, const SceneDescription& description) {
  ViewPlan plan = job.views;
  if (plan.sampler != Sampler::file)
    plan = {.count = std::min(plan.count, 2), .fov_degrees = plan.fov_degrees};
  // Whatever is drawn for each view, its lenses differ.
  if (std::ranges::count(job.render.scene.view_variations, "camera.fov", &Variation::key) > 0)
    plan.fov_degrees = allowed_fovs;
  const Scene stand_in{.image = description.image, .camera = description.camera};
  const std::vector<Viewpoint> views = make_views(plan, stand_in, {}, {});
  for (const Dialect dialect : job.dialects) require_expressible(dialect, views, stand_in.image);
}

void require_few_views(const Job& job, const SceneDescription& description) {
  double frames = frames_to_draw(description).size();
  for (const Variation& variation : job.render.scene.variations) {
    if (variation.key != "frames") continue;
    for (const Setting& end : variation.extremes())
      frames = std::max(frames, to_number(end.value).value_or(1.0));
  }
  if (frames * job.sweep.variants.size() * job.views.count <= max_views) return;
  throw UsageError("--frames and --views make more than {} views of one asset; ask for fewer",
                   max_views);
}

/// A template's own objects are read once, so that they are the same for all assets of a run.
void load_template(ImportOptions options, Recipe& recipe) {
  options.clips = std::ranges::any_of(recipe.variants, needs_clips) ? Clips::read : Clips::none;
  for (SceneDescription& scene : recipe.variants) {
    for (ObjectDescription& object : scene.objects) {
      if (object.file.empty()) continue;
      std::shared_ptr<const Asset>& asset = recipe.template_assets[object.file];
      if (!asset) asset = std::make_shared<const Asset>(load_asset(object.file, options));
      object.asset = asset;
    }
  }
}

/// Fills in `template_files`, `template_id` and `folders`.
void survey_files(Recipe& recipe) {
  const SceneOptions& options = recipe.scene_options;
  const auto add_folder = [&](const std::string& name, const Path& path) {
    if (std::ranges::count(recipe.folders, path, &NamedFolder::path) == 0)
      recipe.folders.push_back({name, path});
  };
  for (std::size_t i = 0; const Path& folder : options.load.import.readable_folders)
    add_folder(fmt::format("folder {}", i++), folder);

  std::map<Path, Stamp> files;
  std::size_t object_folders = 0;
  const auto add_scene = [&](const SceneDescription& scene) {
    for (Stamp& file : shader_files(scene)) files.emplace(file.path, file);
    for (const ObjectDescription& object : scene.objects) {
      if (object.file.empty()) continue;
      add_folder(fmt::format("objects {}", object_folders++), absolute(object.file).parent_path());
      if (!object.asset) continue;
      for (const Stamp& file : object.asset->others.dependencies) files.emplace(file.path, file);
    }
  };
  for (const SceneDescription& scene : recipe.variants) add_scene(scene);

  std::string contents;
  const std::vector<Path> usual = named_files(recipe.variants[0]);
  for (const auto* variations : {&options.variations, &options.view_variations}) {
    for (const Variation& variation : *variations) {
      if (!variation.folder.empty()) {
        // It may hold thousands, so each asset's record has the ones that it drew.
        recipe.folders.insert(recipe.folders.begin(), {"environment", variation.folder});
        for (const Setting& choice : variation.choices) contents += choice.label + '/';
        continue;
      }
      for (const Setting& choice : variation.choices) {
        const SceneDescription scene = recipe.describe(0, {&choice, 1});
        add_scene(scene);
        for (const Path& file : named_files(scene)) {
          if (std::ranges::count(usual, file) == 0 && !files.contains(file))
            files.emplace(file, Stamp::take(file));
        }
      }
    }
  }
  for (const auto& [path, file] : files) {
    recipe.template_files.push_back(file);
    contents += fmt::format("{}/{}/", path.filename().native(), file.checksum);
  }
  if (!contents.empty()) recipe.template_id = checksum_of(contents);
}

Recipe make_recipe(const Job& job, const SceneDocument& document) {
  const SceneOptions& options = job.render.scene;
  Recipe recipe;
  for (const std::vector<Setting>& settings : job.sweep.variants) {
    const SceneDocument& own = recipe.documents.emplace_back(
        with_first_values(with_settings(document, settings, options), options));
    const SceneDescription& variant = recipe.variants.emplace_back(describe_document(own, options));
    require_lenses(job, variant);
    require_frames_for(job.render.files.passes, variant);
    require_few_views(job, variant);
    if (job.makes_thumbnails && variant.frames && !variant.frame)
      throw UsageError(
          "--preset thumbnails writes one picture for each file; use --time, not --frames");
  }
  recipe.scene_options = with_variations_fitted(options, recipe.documents[0]);
  require_effects(recipe.documents, job.sweep.variants, options);
  if (recipe.variants[0].has_subject) load_template(options.load.import, recipe);
  survey_files(recipe);
  const std::vector<std::string> checksums = checksums_of_files(recipe.variants);
  recipe.uses_files = !checksums.empty();
  Json described = describe_options(job, recipe.variants[0].image);
  described["scene"] = Json::parse(document.text());
  strip_folders(described["scene"]);
  described["scene_files_crc32"] = checksums;
  recipe.options_json = json_line(described);
  recipe.options_id = options_id_of(nlohmann::json::parse(recipe.options_json));
  return recipe;
}

}  // namespace

SceneDescription Recipe::describe(std::size_t variant, std::span<const Setting> drawn) const {
  if (drawn.empty()) return variants[variant];
  SceneDescription description =
      describe_document(with_settings(documents[variant], drawn, scene_options), scene_options);
  for (ObjectDescription& object : description.objects) {
    const auto known = template_assets.find(object.file);
    if (known != template_assets.end()) object.asset = known->second;
  }
  return description;
}

Recipe Recipe::for_assets(const Job& job) {
  return make_recipe(job, asset_document(job.render.scene));
}

Recipe Recipe::for_scene(const Job& job, const Path& scene) {
  return make_recipe(job, scene_document(scene, job.render.scene));
}

}  // namespace shadecast
