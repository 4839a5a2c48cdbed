#include "batch/job/job.h"

#include <algorithm>

#include "scene/read/document.h"

namespace shadecast {
namespace {

constexpr Choice<bool> is_z[] = {{"y", false}, {"z", true}};
constexpr Choice<Layout> packings[] = {{"none", Layout::folder}, {"tar", Layout::archive}};

std::string views_text(const BatchOptions& options, const std::optional<Preset>& preset) {
  if (!options.views.empty()) return options.views;
  if (options.turntable) return "ring:72";
  if (preset) return preset->views;
  const bool placed = !options.elevation.empty() || !options.distance.empty();
  if (!options.sweeps.empty() || options.preset == thumbnails_preset)
    return placed ? "ring:1" : "camera";
  return "sphere:24";
}

void read_views(const std::optional<Preset>& preset, Job& job) {
  const BatchOptions& options = job.options;
  ViewPlan& views = job.views = parse_views(views_text(options, preset), job.world_z_up);
  views.seed = job.render.scene.seed;
  views.moves_in = options.turntable && options.views.empty();
  if (!views.orbits()) {
    if (!options.elevation.empty() || !options.distance.empty()) {
      throw UsageError("--views {} places the cameras itself; leave out --elevation and --distance",
                       options.views);
    }
  } else if (preset) {
    views.distance = preset->distance;
    if (!preset->distance) views.fit = Fit::cube_sphere;
  }
  if (!options.elevation.empty()) {
    if (views.sampler == Sampler::angles)
      throw UsageError("--views {} gives the elevations; leave out --elevation", options.views);
    views.elevation_degrees = parse_range("--elevation", options.elevation, allowed_elevations);
  }
  if (options.distance == "fit") {
    views.distance.reset();
    if (views.fit == Fit::usual) views.fit = Fit::own_sphere;
  } else if (!options.distance.empty()) {
    views.distance = parse_range("--distance", options.distance, allowed_distances);
  }
}

bool is_lens_key(std::string_view key) {
  return key == "camera.fov" || key == "camera.ortho_height";
}

/// One for each key that is swept or varied.
std::vector<Setting> changing_settings(const Job& job) {
  std::vector<Setting> settings = job.sweep.variants[0];
  std::ranges::move(first_settings(job.render.scene.variations), std::back_inserter(settings));
  std::ranges::move(first_settings(job.render.scene.view_variations), std::back_inserter(settings));
  return settings;
}

/// Later settings win: the template, a preset or camera file, the general options, --fov.
void add_lens_settings(const std::optional<Preset>& preset, Job& job) {
  const auto number = [](const char* key, double value) {
    return Setting{key, fmt::format("{}", value)};
  };
  static constexpr std::optional<GivenLens> no_lens;
  const auto& lens = job.views.given.empty() ? no_lens : job.views.given[0].lens;
  std::vector<Setting>& settings = job.render.scene.settings;
  if (preset && preset->fov_degrees.low < preset->fov_degrees.high) {
    job.views.fov_by_nearness = true;
    // Any lens of the user's takes the place of the preset's.
    const auto is_lens = [](const Setting& setting) { return is_lens_key(setting.key); };
    if (std::ranges::none_of(settings, is_lens) &&
        std::ranges::none_of(changing_settings(job), is_lens))
      job.views.fov_degrees = preset->fov_degrees;
  }
  if (preset) settings.insert(settings.begin(), number("camera.fov", preset->fov_degrees.low));
  if (const auto given = lens                      ? lens->size
                         : job.views.given.empty() ? std::nullopt
                                                   : job.views.given[0].size) {
    const glm::dvec2 size = glm::round(*given);
    settings.insert(settings.begin(),
                    {number("image.width", size.x), number("image.height", size.y)});
  }
  if (preset && preset->size) {
    settings.insert(settings.begin(),
                    {number("image.width", *preset->size), number("image.height", *preset->size)});
  }
  if (job.options.fov.empty()) return;
  const Range fov = parse_range("--fov", job.options.fov, allowed_fovs);
  settings.push_back(number("camera.fov", fov.low));
  job.views.fov_degrees = fov.low < fov.high ? std::optional(fov) : std::nullopt;
  if (lens) throw UsageError("--fov: {} gives the lens; leave out --fov", job.options.views);
}

/// A sweep of what the views or the file format override would give equal pictures.
void require_visible_sweeps(const Job& job) {
  const ViewPlan& views = job.views;
  for (std::size_t i = 0; const Setting& setting : changing_settings(job)) {
    const std::string& key = setting.key;
    const char* option = i++ < job.sweep.variants[0].size() ? "--sweep" : "--vary";
    const ColorFormat format = job.render.files.color_format;
    if (key == "image.tone_map" && (format == ColorFormat::exr || format == ColorFormat::npy))
      throw UsageError("{} {}: pictures of floats have no tone map; use --color-format png", option,
                       key);
    if (key != "camera" && !key.starts_with("camera.")) continue;
    const bool is_lens = is_lens_key(key);
    if (is_lens && views.fov_degrees)
      throw UsageError("{} {}: --fov draws the lens; leave one out", option, key);
    if (views.sampler == Sampler::camera) continue;
    if (is_lens && (views.given.empty() || !views.given[0].lens)) continue;
    // Samplers go around a scene's own look_at, at the distance of its own camera.
    const bool is_orbit = key.starts_with("camera.position") || key.starts_with("camera.look_at");
    if (is_orbit && views.sampler != Sampler::file && job.has_only_scenes()) continue;
    throw UsageError("{} {}: the views override this key; use --views camera", option, key);
  }
}

void require_free_keys(const Job& job) {
  const SceneOptions& scene = job.render.scene;
  for (const Variation& variation : scene.view_variations) {
    for (const char* key : {"image", "image.width", "image.height", "frames"}) {
      if (variation.key == key)
        throw UsageError("--vary-view {}: an asset's views share this; use --vary", key);
    }
  }
  const std::vector<Setting> changing = changing_settings(job);
  for (const Setting& swept : job.sweep.variants[0]) {
    if (std::ranges::count(changing, swept.key, &Setting::key) > 1)
      throw UsageError("--sweep {}: this key is varied too; choose one", swept.key);
  }
}

void read_dialects(const std::optional<Preset>& preset, Job& job) {
  const std::vector<std::string>& names = job.options.cameras;
  if (preset) job.dialects.push_back(preset->dialect);
  if (!preset && !job.makes_thumbnails && names.empty())
    job.dialects.push_back(Dialect::nerfstudio);
  for (const std::string& name : names) {
    if (name == "none" && names.size() == 1) continue;
    const Dialect dialect = choose("--cameras", dialect_names, name);
    if (!job.writes(dialect)) job.dialects.push_back(dialect);
  }
  std::sort(job.dialects.begin(), job.dialects.end());
  if (job.writes(Dialect::trellis) && job.writes(Dialect::nerfstudio)) {
    throw UsageError(
        "--preset trellis and --cameras nerfstudio both write transforms.json; choose one");
  }
}

void read_sidecars(Job& job) {
  const BatchOptions& options = job.options;
  constexpr Choice<bool Job::*> geometries[] = {{"mesh", &Job::writes_mesh},
                                                {"points", &Job::writes_points}};
  constexpr Choice<bool> annotations[] = {{"none", false}, {"coco", true}};
  job.writes_mesh = job.preset && job.preset->writes_mesh;
  for (const std::string& name : options.geometry)
    job.*choose("--geometry", geometries, name) = true;
  job.writes_coco =
      !options.annotations.empty() && choose("--annotations", annotations, options.annotations);
  if (job.writes_points && options.points == 0)
    throw UsageError("--points: --geometry points needs at least 1");
  if (options.geometry.empty()) return;
  for (const Variation& variation : job.render.scene.view_variations) {
    if (variation.key.starts_with("objects") || variation.key == "frame") {
      throw UsageError(
          "--geometry writes one shape for all views, and --vary-view {} changes it; use --vary",
          variation.key);
    }
  }
}

void require_fitting_formats(const Job& job) {
  const OutputOptions& files = job.render.files;
  if (files.picture() == Pass::float_color) {
    if (!job.options.preset.empty() || job.options.turntable || job.writes(Dialect::nerf) ||
        job.writes(Dialect::colmap)) {
      throw UsageError(
          "--color-format: presets, --turntable and the nerf and colmap camera files need PNG "
          "pictures; leave one out");
    }
  }
  if (files.passes.has(Pass::position) && files.position_format == FloatFormat::png16 &&
      job.options.keep_units) {
    throw UsageError(
        "--position-format png16 holds the unit cube; leave out --keep-units, or use npy or exr");
  }
}

void prepare_thumbnails(Job& job) {
  const BatchOptions& options = job.options;
  if (job.views.count > 1 || job.render.files.passes.rows().size() > 1 || !options.sweeps.empty() ||
      !job.dialects.empty() || !options.geometry.empty() || job.writes_coco || options.turntable) {
    throw UsageError(
        "--preset thumbnails writes one picture for each file; for more views, passes, cameras or "
        "geometry, use --look thumbnail without the preset");
  }
  SceneOptions& scene = job.render.scene;
  scene.default_look = "thumbnail";
  if (scene.up.all.empty()) scene.up.by_extension.emplace(".stl", "z");
  if (job.layout == Layout::folder) job.layout = Layout::picture;
}

void read_shard(Job& job) {
  const std::string& text = job.options.shard;
  if (text.empty()) return;
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) throw UsageError("--shard {}: write I/N, as in 0/8", text);
  job.shard_count = parse_whole("--shard " + text, text.substr(slash + 1), 1, 1'000'000);
  job.shard = parse_whole("--shard " + text, text.substr(0, slash), 0, job.shard_count - 1);
}

std::vector<int> read_devices(const std::string& text) {
  std::vector<int> devices;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    devices.push_back(parse_whole("--device", text.substr(start, end - start), 0, 1023));
    start = end + 1;
  }
  return devices;
}

/// An asset may read from the tree that the user named as the input.
void allow_input_trees(Job& job) {
  std::vector<Path>& folders = job.render.scene.load.import.readable_folders;
  std::error_code ignored;
  if (!job.options.root.empty()) {
    if (!is_directory(Path(job.options.root), ignored)) {
      throw Error("--root {}: there is no such folder", job.options.root);
    }
    folders.emplace_back(job.options.root);
  }
  for (const std::string& input : job.options.inputs) {
    if (is_directory(Path(input), ignored)) folders.emplace_back(input);
    if (!Job::is_metadata(input)) continue;
    if (!job.preset || job.preset->folder == nullptr) {
      throw UsageError(
          "{}: a table of assets needs --preset trellis, trellis-cond or trellis2; give other "
          "lists as "
          "@list.txt",
          input);
    }
    folders.push_back(absolute(Path(input)).parent_path());
  }
}

}  // namespace

Job::Job(BatchOptions batch_options, RenderSettings render_settings)
    : options(std::move(batch_options)), render(std::move(render_settings)) {
  if (options.output.empty()) throw UsageError("--output: name a folder");
  if (std::isnan(options.timeout_seconds.value_or(0.0)))
    throw UsageError("--timeout: give seconds");
  std::vector<std::string_view> preset_names = names_of(presets);
  preset_names.push_back(thumbnails_preset);
  if (!options.preset.empty()) index_of_choice("--preset", preset_names, options.preset);
  makes_thumbnails = options.preset == thumbnails_preset;
  if (!options.preset.empty() && !makes_thumbnails)
    preset = choose("--preset", presets, options.preset);
  keeps_extensions = !preset;
  world_z_up =
      options.world_up.empty() ? preset.has_value() : choose("--world-up", is_z, options.world_up);
  if (preset && (!world_z_up || options.keep_units)) {
    throw UsageError("--preset {} fixes the world; leave out --world-up and --keep-units",
                     options.preset);
  }
  render.scene.world_z_up = world_z_up;
  render.scene.default_look = preset ? preset->look : "";
  given_up = render.scene.up;
  if (preset) render.scene.follow_blender();
  if (!options.pack.empty()) layout = choose("--pack", packings, options.pack);
  sweep = parse_sweeps(options.sweeps);
  read_shard(*this);
  all_devices = options.devices == "all";
  if (options.devices && !all_devices) devices = read_devices(*options.devices);
  read_dialects(preset, *this);
  read_views(preset, *this);
  read_sidecars(*this);
  require_fitting_formats(*this);
  if (makes_thumbnails) prepare_thumbnails(*this);
  add_lens_settings(preset, *this);
  require_visible_sweeps(*this);
  require_free_keys(*this);
  if (sweep.variants.size() * views.count > max_views) {
    throw UsageError("--sweep and --views make more than {} views of one asset; ask for fewer",
                     max_views);
  }
  allow_input_trees(*this);
}

bool Job::has_only_scenes() const {
  return std::ranges::all_of(options.inputs, [](const std::string& input) {
    std::error_code ignored;
    return is_scene_name(input) && is_regular_file(Path(input), ignored);
  });
}

bool Job::is_metadata(const Path& input) {
  std::error_code ignored;
  return lower_extension(input) == ".csv" && !is_directory(input, ignored);
}

Path Job::output_of(std::string_view name) const {
  return (Path(options.output) / name) += suffix_of(layout);
}

}  // namespace shadecast
