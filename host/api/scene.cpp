#include <algorithm>

#include "api/guest.h"
#include "api/shapes.h"
#include "api/state.h"
#include "api/wrong_argument.h"
#include "asset/repair/repair.h"
#include "io/error.h"
#include "io/json.h"
#include "render/backend.h"
#include "session/key_effects.h"

namespace shadecast::v1 {
namespace {

Backend backend_of(const Options& options) {
  for (const Backend each : {Backend::automatic, Backend::cuda, Backend::cpu, Backend::reference}) {
    if (options.backend == to_string(each)) return each;
  }
  wrong_argument("backend: expected auto, cuda, cpu or reference, got \"{}\"", options.backend);
}

std::vector<Setting> inner(const Settings& settings) {
  std::vector<Setting> changes;
  changes.reserve(settings.size());
  for (const auto& [key, value] : settings) changes.push_back({key, value});
  return changes;
}

SceneOptions asset_options(const Options& options) {
  SceneOptions result{
      .up = {options.z_up ? "z" : ""},
      .settings = inner(options.settings),
      .load = {{.readable_folders = options.allow_read, .clips = Clips::listed}, options.strict}};
  if (options.as_blender) result.follow_blender();
  if (!options.scene_template.empty()) result.scene_template = options.scene_template;
  try {
    for (const std::string& limit : options.limits) result.load.import.limits.set(limit);
  } catch (const Error& error) {
    throw std::invalid_argument(error.what());
  }
  return result;
}

SceneOptions whole_scene_options(const Options& options) {
  if (options.normalize || options.z_up || !options.scene_template.empty()) {
    wrong_argument(
        "a template, an up axis and normalize are for assets and shapes; a scene has "
        "its own settings, axes and units");
  }
  return asset_options(options);
}

}  // namespace

Scene::State::State(const Options& options, SceneOptions inner_options, SceneDocument first,
                    std::optional<MainAsset> subject)
    : main_asset(std::move(subject)),
      normalize(options.normalize),
      scene_options(std::move(inner_options)),
      loader(scene_options.load),
      document(std::move(first)) {
  const Backend backend = backend_of(options);
  if (may_use_gpu(backend)) refuse_if_cuda_was_forked();
  processor = choose_processor(backend,
                               options.device == -1 ? std::nullopt : std::optional(options.device));
  renderer = make_renderer(processor);
  adopt(document);
}

void Scene::State::adopt(SceneDocument changed) {
  std::error_code ignored;
  const Path here = std::filesystem::current_path(ignored);
  if (!working_folder.empty() && working_folder != here) {
    throw Error(
        "{}: the working folder has changed, and the scene's paths are relative to {}; change "
        "back, or load it with absolute paths",
        placed.scene.name, working_folder.string());
  }
  SceneDescription description = describe_document(changed, scene_options);
  const bool relative = has_relative_paths(description);
  if (main_asset) name_asset(description, *main_asset, scene_options.up);
  Assets in_use = read_into_memory(description, assets, scene_options.load.import);
  const std::shared_ptr<const Asset> first = description.objects[0].asset;
  placed = main_asset ? place_asset(loader, std::move(description), !normalize)
                      : place_scene(loader, std::move(description));
  assets = std::move(in_use);
  clips.clear();
  for (const auto& clip : clips_of(first.get()))
    clips.push_back({clip.name, clip.start(), clip.end()});
  has_frames = changed.has("frames");
  working_folder = relative ? here : Path();
  document = std::move(changed);
}

void Scene::State::refuse_while_rendering() const {
  if (!rendering) return;
  throw Error(
      "the scene is in the middle of a render; let the signal handler or interrupt check set a "
      "flag, and use the scene afterwards");
}

Scene::Scene(std::shared_ptr<State> state) : state_(std::move(state)) {}

Scene Scene::load(const std::filesystem::path& path, const Options& options) {
  const Visit visit;
  if (is_scene_name(path)) {
    const SceneOptions given = whole_scene_options(options);
    return Scene(make_guest<State>(options, given, scene_document(path, given), std::nullopt));
  }
  if (path.empty()) wrong_argument("the path is empty; name a scene or an asset");
  const SceneOptions given = asset_options(options);
  return Scene(make_guest<State>(options, given, asset_document(given), MainAsset{path}));
}

Scene Scene::from_bytes(std::span<const std::byte> bytes, std::string_view format,
                        const Options& options) {
  const Visit visit;
  const Path name = fmt::format("bytes.{}", format.substr(format.starts_with('.') ? 1 : 0));
  if (name.has_parent_path() || !is_asset_name(name))
    wrong_argument("format: expected an extension such as glb or obj, got \"{}\"", format);
  SceneOptions given = asset_options(options);
  given.load.import.clips = Clips::read;  // The bytes are not kept, to be read again.
  given.load.import.limits.file_bytes.require(static_cast<double>(bytes.size()), name.native());
  const Blob copy = Blob::from({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  return Scene(make_guest<State>(
      options, given, asset_document(given),
      MainAsset{name, std::make_shared<const Asset>(load_asset(name, given.load.import, copy))}));
}

Scene Scene::from_json(std::string_view text, const Options& options) {
  const Visit visit;
  const SceneOptions given = whole_scene_options(options);
  const SceneDocument document = SceneDocument::from_text(text, "scene", given.load.import.limits);
  return Scene(make_guest<State>(options, given, with_settings(document, given.settings, given),
                                 std::nullopt));
}

Scene Scene::from_shapes(std::span<const Shape> shapes, const Options& options) {
  const Visit visit;
  const SceneOptions given = asset_options(options);
  Asset asset = asset_from_shapes(shapes, given.load.import.limits);
  repair(asset, "shapes");
  return Scene(
      make_guest<State>(options, given, asset_document(given),
                        MainAsset{"shapes", std::make_shared<const Asset>(std::move(asset))}));
}

void Scene::set(const Settings& settings) {
  const Visit visit;
  state_->refuse_while_rendering();
  state_->adopt(with_settings(state_->document, inner(settings), state_->scene_options));
}

Settings Scene::vary(const std::vector<std::string>& variations, std::uint64_t seed,
                     std::optional<std::size_t> view) {
  const Visit visit;
  state_->refuse_while_rendering();
  SceneOptions options = state_->scene_options;
  try {
    for (const std::string& text : variations)
      options.variations.push_back(Variation::parse("vary", text));
    options = with_variations_fitted(std::move(options), state_->document);
    require_effects(std::vector{with_first_values(state_->document, options)}, {}, options);
  } catch (const UsageError& error) {
    throw std::invalid_argument(error.what());
  }
  const std::vector<Setting> drawn = draw_settings(
      options.variations, seed, Path(state_->placed.scene.name).filename().native(), view);
  state_->adopt(with_settings(state_->document, drawn, options));
  Settings settings;
  const Json values = settings_json(drawn);
  for (const auto& [key, value] : values.items()) settings.emplace_back(key, json_line(value));
  return settings;
}

std::string Scene::backend_warning() const { return state_->processor.warning; }

Info Scene::info() const {
  const Visit visit;
  const Shapes& shapes = state_->placed.scene.shapes;
  const auto [low, high] = shapes.bounds;
  Info info{to_string(state_->processor.backend()),
            state_->renderer->hardware(),
            shapes.geometry->triangle_count(),
            shapes.geometry->spheres.size() + state_->placed.scene.hidden_water,
            {low.x, low.y, low.z},
            {high.x, high.y, high.z}};
  for (const Repair& repair : state_->placed.scene.repairs) {
    info.repairs.emplace_back(repair.kind, repair.detail);
  }
  info.clips = state_->clips;
  for (const SceneObject& object : state_->placed.scene.objects) {
    info.objects.push_back({object.name,
                            object.category,
                            {object.first_part + 1, object.first_part + object.part_count}});
    for (int i = 0; i < 16; ++i) info.objects.back().matrix[i] = object.transform[i % 4][i / 4];
  }
  return info;
}

}  // namespace shadecast::v1
