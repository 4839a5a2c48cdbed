#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/guest.h"
#include "api/shapes.h"
#include "api/state.h"
#include "api/wrong_argument.h"
#include "io/error.h"
#include "render/backend.h"
#include "scene/repair/normals.h"
#include "scene/repair/repair.h"

namespace shadecast::v1 {
namespace {

Backend backend_of(const Options& options) {
  if (options.backend == "auto") return Backend::automatic;
  if (options.backend == "cuda") return Backend::cuda;
  if (options.backend == "cpu") return Backend::cpu;
  wrong_argument("backend: expected auto, cuda or cpu, got \"{}\"", options.backend);
}

LoadOptions reading_of(const Options& options) {
  LoadOptions reading{{.readable_folders = options.allow_read}, options.strict};
  try {
    for (const std::string& limit : options.limits) reading.import.limits.set(limit);
  } catch (const Error& error) {
    throw std::invalid_argument(error.what());
  }
  return reading;
}

SceneDocument template_of(const Options& options, const LoadOptions& reading) {
  const Path& path = options.scene_template;
  return SceneDocument::for_assets(path.empty() ? std::nullopt : std::optional(path),
                                   reading.import.limits);
}

SceneDocument with(SceneDocument document, const Settings& settings) {
  for (const auto& [key, value] : settings) document.set(key, value);
  return document;
}

/// Replacing the list of objects would otherwise lay the asset on its back.
void keep_z_up(SceneDocument& document) {
  using Json = nlohmann::json;
  const Json objects = Json::parse(document.text()).value("objects", Json());
  if (objects.is_array() && !objects.empty() && objects[0].is_object() &&
      !objects[0].contains("up")) {
    document.set_text("objects.0.up", "z");
  }
}

}  // namespace

Scene::State::State(const Options& options, const LoadOptions& reading, SceneDocument first,
                    std::optional<MainAsset> subject)
    : main_asset(std::move(subject)),
      normalize(options.normalize),
      z_up(options.z_up),
      import(reading.import),
      loader(reading),
      document(std::move(first)) {
  if (!main_asset && (normalize || z_up || !options.scene_template.empty())) {
    wrong_argument(
        "a template, an up axis and normalize are for assets and shapes; a scene has "
        "its own settings, axes and units");
  }
  if (z_up) document.set_text("objects.0.up", "z");
  const Backend backend = backend_of(options);
  if (backend != Backend::cpu) refuse_if_cuda_was_forked();
  processor = choose_processor(backend,
                               options.device == -1 ? std::nullopt : std::optional(options.device));
  renderer = make_renderer(processor);
  adopt(with(document, options.settings));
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
  if (z_up) keep_z_up(changed);
  SceneDescription description = changed.describe();
  const bool relative = has_relative_paths(description);
  if (main_asset) {
    description.objects[0].file = main_asset->file;
    description.objects[0].asset = main_asset->asset;
  }
  Assets in_use = read_into_memory(description, assets, import);
  placed = main_asset ? place_asset(loader, std::move(description), main_asset->file, !normalize)
                      : place_scene(loader, std::move(description));
  assets = std::move(in_use);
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
  const LoadOptions reading = reading_of(options);
  if (is_scene_name(path)) {
    return Scene(make_guest<State>(
        options, reading, SceneDocument::from_file(path, reading.import.limits), std::nullopt));
  }
  if (path.empty()) wrong_argument("the path is empty; name a scene or an asset");
  return Scene(make_guest<State>(options, reading, template_of(options, reading), MainAsset{path}));
}

Scene Scene::from_json(std::string_view text, const Options& options) {
  const Visit visit;
  const LoadOptions reading = reading_of(options);
  return Scene(make_guest<State>(options, reading,
                                 SceneDocument::from_text(text, "scene", reading.import.limits),
                                 std::nullopt));
}

Scene Scene::from_shapes(std::span<const Shape> shapes, const Options& options) {
  const Visit visit;
  const LoadOptions reading = reading_of(options);
  Asset asset = asset_from_shapes(shapes, reading.import.limits);
  repair(asset, "shapes");
  // Leaving normals out is no fault, and `strict` should not refuse it.
  if (std::ranges::all_of(shapes, [](const Shape& shape) { return shape.normals.empty(); })) {
    std::erase_if(asset.repairs, [](const Repair& each) { return each.kind == computed_normals; });
  }
  return Scene(
      make_guest<State>(options, reading, template_of(options, reading),
                        MainAsset{"shapes", std::make_shared<const Asset>(std::move(asset))}));
}

void Scene::set(const Settings& settings) {
  const Visit visit;
  state_->refuse_while_rendering();
  state_->adopt(with(state_->document, settings));
}

std::string Scene::backend_warning() const { return state_->processor.warning; }

Info Scene::info() const {
  const Visit visit;
  const Shapes& shapes = state_->placed.scene.shapes;
  const auto [low, high] = shapes.bounds;
  Info info{state_->renderer->on_gpu() ? "cuda" : "cpu",
            state_->renderer->hardware(),
            shapes.geometry->triangle_count(),
            shapes.geometry->spheres.size(),
            {low.x, low.y, low.z},
            {high.x, high.y, high.z}};
  for (const Repair& repair : state_->placed.scene.repairs) {
    info.repairs.emplace_back(repair.kind, repair.detail);
  }
  return info;
}

}  // namespace shadecast::v1
