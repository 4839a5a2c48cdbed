#include "cli/scene_input.h"

#include "scene/repair/normals.h"

namespace shadecast {

void apply_options(const SceneArguments& arguments, SceneDocument& document) {
  if (arguments.size) {
    document.set("image.width", std::to_string(arguments.size->first));
    document.set("image.height", std::to_string(arguments.size->second));
  }
  if (arguments.samples) document.set("image.samples", std::to_string(*arguments.samples));
  if (arguments.background) document.set("image.background", *arguments.background);
  if (arguments.model) document.set_text("model", *arguments.model);
  if (arguments.shader) document.set_text("shader", absolute(*arguments.shader).native());
  if (arguments.environment) {
    document.set_text("environment.file", absolute(*arguments.environment).native());
  }
  if (arguments.shadows) document.turn_on("shadows");
  if (arguments.ambient_occlusion) document.turn_on("ambient_occlusion");
  if (arguments.ground) document.turn_on("ground");
  for (const auto& [key, value] : arguments.overrides) document.set(key, value);
}

SceneDocument asset_document(const SceneArguments& arguments) {
  SceneDocument document =
      SceneDocument::for_assets(arguments.scene_template, arguments.load.import.limits);
  if (arguments.z_up) document.set_text("objects.0.up", "z");
  apply_options(arguments, document);
  return document;
}

SceneDescription describe_input(const Path& input, const SceneArguments& arguments) {
  if (lower_extension(input) == ".shader") {
    throw Error("{0}: a shader needs something to shade; name an asset, and add --shader {0}",
                input.string());
  }
  SceneDescription description;
  if (is_scene_name(input)) {
    if (arguments.scene_template || arguments.z_up) {
      throw Error("{}: {} is for assets; in a scene, {}", input.string(),
                  arguments.z_up ? "--up" : "--scene",
                  arguments.z_up ? R"(give an object "up": "z")" : "use --set");
    }
    SceneDocument document = SceneDocument::from_file(input, arguments.load.import.limits);
    apply_options(arguments, document);
    description = document.describe();
  } else {
    description = asset_document(arguments).describe();
    description.objects[0].file = input;
    description.name = input.string();
  }
  description.image.normals_in_camera_space = arguments.normals_in_camera_space;
  return description;
}

std::unique_ptr<Renderer> start_renderer(Backend backend, std::optional<int> device) {
  const Processor processor = choose_processor(backend, device);
  if (!processor.warning.empty()) fmt::print(stderr, "shadecast: warning: {}\n", processor.warning);
  return make_renderer(processor);
}

void warn_of_repairs(const Scene& scene) {
  for (const Repair& repair : scene.repairs) {
    if (repair.kind == computed_normals) continue;
    fmt::print(stderr, "shadecast: warning: {}: {}: {}\n", scene.name, repair.kind, repair.detail);
  }
}

}  // namespace shadecast
