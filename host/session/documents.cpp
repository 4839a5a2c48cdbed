#include "session/documents.h"

#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "import/common/model_names.h"
#include "io/error.h"
#include "scene/built_in_assets.h"
#include "scene/read/option_text.h"
#include "scene/read/up_axes.h"
#include "session/key_effects.h"

namespace shadecast {
namespace {

/// Null without a first object, and empty if that has no up axis.
std::optional<std::string> up_of(const SceneDocument& document) {
  using Json = nlohmann::json;
  const Json objects = Json::parse(document.text()).value("objects", Json());
  if (!objects.is_array() || objects.empty() || !objects[0].is_object()) return std::nullopt;
  return objects[0].contains("up") ? objects[0]["up"].dump() : "";
}

void require_no_other_shading(const Path& shader, const SceneOptions& options) {
  for (const Setting& setting : options.settings) {
    if (setting.key == "model" || (setting.key == "shader" && setting.value != absolute(shader))) {
      throw UsageError(
          "{}: this is a shader already; name an asset, or leave out --shader and --model",
          shader.string());
    }
  }
}

/// Any choice of a variation may name a file, whether or not it was drawn.
void mention_choices(const SceneOptions& options, const Path& scene_file,
                     SceneDescription& description) {
  for (const auto* variations : {&options.variations, &options.view_variations}) {
    for (const Variation& variation : *variations) {
      for (const Setting& choice : variation.choices) {
        const auto quoted = nlohmann::json::parse(choice.value, nullptr, false);
        description.mentioned_files.push_back(
            scene_file.parent_path() /
            (quoted.is_string() ? quoted.get<std::string>() : choice.value));
      }
    }
  }
}

}  // namespace

bool is_shader_name(const Path& path) {
  const std::string extension = lower_extension(path);
  return extension.starts_with(".shader") || extension == ".mat";
}

SceneDocument asset_document(const SceneOptions& options) {
  SceneDocument document =
      SceneDocument::for_assets(options.scene_template, options.load.import.limits);
  if (options.up.turns_all()) document.set_text("objects.0.up", options.up.all);
  return with_settings(std::move(document), options.settings, options);
}

SceneDocument scene_document(const Path& file, const SceneOptions& options) {
  if (options.up.turns_all()) {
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
  for (const auto& [key, value, kind, label] : settings) {
    // A setting that replaces the list of objects would otherwise lay the asset on its back.
    const bool keeps_up = options.up.turns_all() && key.starts_with("objects");
    const std::string up = keeps_up ? up_of(document).value_or("") : "";
    switch (kind) {
      case Setting::Kind::json: document.set(key, value); break;
      case Setting::Kind::text: document.set_text(key, value); break;
      case Setting::Kind::turn_on: document.turn_on(key); break;
    }
    if (!up.empty() && up_of(document) == "") document.set("objects.0.up", up);
  }
  if (!options.default_look.empty() && !document.has("look")) {
    document.set_text("look", options.default_look);
  }
  return document;
}

SceneDescription describe_document(const SceneDocument& document, const SceneOptions& options) {
  SceneDescription description = document.describe();
  description.image.normals_in_camera_space = options.normals_in_camera_space;
  description.image.normals_z_up = options.world_z_up && !options.normals_in_camera_space;
  description.image.positions_z_up = options.world_z_up;
  description.poses_as_blender = options.load.import.as_blender;
  description.seed = options.seed;
  if (description.has_subject) description.subject_measure = options.subject_measure;
  return description;
}

void name_asset(SceneDescription& description, const MainAsset& main_asset, const UpAxes& up) {
  if (!main_asset.asset && is_shader_name(main_asset.file)) {
    throw Error("{0}: a shader needs something to shade; name an asset, and add --shader {0}",
                main_asset.file.string());
  }
  description.name = main_asset.file.string();
  description.seed_name = main_asset.file.filename();
  ObjectDescription& object = description.objects[0];
  object.file = main_asset.file;
  object.asset = main_asset.asset;
  if (const auto own = up.by_extension.find(format_extension(object.file));
      own != up.by_extension.end()) {
    object.transform *= glm::transpose(object.upright);
    object.upright = to_matrix(choose("--up", up_axes, own->second));
    object.transform *= object.upright;
  }
}

SceneDescription describe_input(const Path& input, const SceneOptions& options,
                                std::vector<Setting>* varied) {
  SceneDocument document =
      is_scene_name(input) ? scene_document(input, options) : asset_document(options);
  MainAsset main_asset{input};
  if (is_shader_name(input)) {
    require_no_other_shading(input, options);
    document.set_text("shader", absolute(input).native());
    main_asset.asset = unit_sphere_mesh();
  }
  const SceneOptions fit = with_variations_fitted(options, document);
  require_effects(std::vector{with_first_values(document, options)}, {}, options);
  const std::string name = input.filename();
  std::vector<Setting> drawn = draw_settings(fit.variations, options.seed, name);
  std::ranges::move(draw_settings(fit.view_variations, options.seed, name, 0),
                    std::back_inserter(drawn));
  SceneDescription description =
      describe_document(with_settings(std::move(document), drawn, options), options);
  if (!is_scene_name(input)) name_asset(description, main_asset, options.up);
  mention_choices(options, is_scene_name(input) ? input : options.scene_template.value_or(""),
                  description);
  if (varied != nullptr) *varied = std::move(drawn);
  return description;
}

SceneDocument with_first_values(SceneDocument document, const SceneOptions& options) {
  document = with_settings(std::move(document), first_settings(options.variations), options);
  return with_settings(std::move(document), first_settings(options.view_variations), options);
}

SceneOptions with_variations_fitted(SceneOptions options, const SceneDocument& document) {
  // One key may need another, so all are set at once.
  const SceneDocument base = with_first_values(document, options);
  const auto check = [&](const Setting& setting) {
    with_settings(base, {&setting, 1}, options).describe();
  };
  std::set<std::string> keys;
  for (std::vector<Variation>* variations : {&options.variations, &options.view_variations}) {
    for (Variation& variation : *variations) {
      if (!keys.insert(variation.key).second)
        throw UsageError("{} is varied twice; give all its values at once", variation.key);
      for (const Setting& setting : variation.extremes()) check(setting);
      try {
        if (const std::optional<Setting> fraction = variation.fraction()) check(*fraction);
      } catch (const Error&) {
        variation.is_whole = true;
      }
    }
  }
  return options;
}

std::vector<Path> named_files(const SceneDescription& description) {
  std::vector<Path> files;
  for (const SourceImage& image : description.images) files.emplace_back(image.name);
  if (const auto& sky = description.environment; sky && sky->image)
    files.emplace_back(sky->image->name);
  for (const ObjectDescription& object : description.objects) {
    if (!object.file.empty()) files.push_back(object.file);
  }
  return files;
}

std::vector<int> frames_to_draw(const SceneDescription& description) {
  std::vector<int> numbers(description.frame ? 1 : description.frames.value_or(1));
  std::iota(numbers.begin(), numbers.end(), description.frame.value_or(0));
  return numbers;
}

std::string frame_folder(const SceneDescription& description, int frame) {
  return description.frames && !description.frame ? fmt::format("frame_{:03}/", frame) : "";
}

void require_frames_for(PassSet passes, const SceneDescription& description) {
  if (!passes.has(Pass::flow) || description.frames) return;
  throw UsageError("the flow pass shows the motion until the next frame; add --frames N");
}

}  // namespace shadecast
