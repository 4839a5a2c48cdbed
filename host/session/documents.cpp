#include "session/documents.h"

#include <nlohmann/json.hpp>

#include "io/error.h"

namespace shadecast {
namespace {

/// A setting that replaces the list of objects would otherwise lay the asset on its back.
void keep_z_up(SceneDocument& document) {
  using Json = nlohmann::json;
  const Json objects = Json::parse(document.text()).value("objects", Json());
  if (objects.is_array() && !objects.empty() && objects[0].is_object() &&
      !objects[0].contains("up")) {
    document.set_text("objects.0.up", "z");
  }
}

}  // namespace

SceneDocument asset_document(const SceneOptions& options) {
  SceneDocument document =
      SceneDocument::for_assets(options.scene_template, options.load.import.limits);
  if (options.z_up) document.set_text("objects.0.up", "z");
  return with_settings(std::move(document), options.settings, options);
}

SceneDocument scene_document(const Path& file, const SceneOptions& options) {
  if (options.z_up) {
    throw Error(R"({}: --up is for assets; in a scene, give an object "up": "z")", file.string());
  }
  if (options.scene_template) {
    throw Error("{}: --scene is for assets; in a scene, use --set", file.string());
  }
  return with_settings(SceneDocument::from_file(file, options.load.import.limits), options.settings,
                       options);
}

SceneDocument with_settings(SceneDocument document, std::span<const Setting> settings,
                            const SceneOptions& options) {
  for (const auto& [key, value, kind] : settings) {
    switch (kind) {
      case Setting::Kind::json: document.set(key, value); break;
      case Setting::Kind::text: document.set_text(key, value); break;
      case Setting::Kind::turn_on: document.turn_on(key); break;
    }
  }
  if (options.z_up) keep_z_up(document);
  if (!options.default_look.empty() && !document.has("look")) {
    document.set_text("look", options.default_look);
  }
  return document;
}

SceneDescription describe_document(const SceneDocument& document, const SceneOptions& options) {
  SceneDescription description = document.describe();
  description.image.normals_in_camera_space = options.normals_in_camera_space;
  description.image.normals_z_up = options.world_normals_z_up && !options.normals_in_camera_space;
  description.seed = options.seed;
  return description;
}

void name_asset(SceneDescription& description, const MainAsset& main_asset) {
  if (lower_extension(main_asset.file) == ".shader") {
    throw Error("{0}: a shader needs something to shade; name an asset, and add --shader {0}",
                main_asset.file.string());
  }
  description.name = main_asset.file.string();
  description.seed_name = main_asset.file.filename();
  description.objects[0].file = main_asset.file;
  description.objects[0].asset = main_asset.asset;
}

SceneDescription describe_input(const Path& input, const SceneOptions& options) {
  if (is_scene_name(input)) return describe_document(scene_document(input, options), options);
  SceneDescription description = describe_document(asset_document(options), options);
  name_asset(description, {input});
  return description;
}

}  // namespace shadecast
