#include "session/key_effects.h"

#include "import/common/words.h"
#include "kernel/material/lighting.h"
#include "scene/look/shader_materials.h"
#include "session/documents.h"
#include "shaderlab/shader_description.h"

// Each function gives the reason why a key has no effect on a scene, or nothing if it may have one.

namespace shadecast {
namespace {

using Steps = std::span<const std::string>;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool has_no_lamps(const SceneDescription& scene) {
  return scene.lights ? scene.lights->empty() : scene.environment.has_value();
}

/// False wherever a shader or an asset's own materials may decide.
bool all_have_model(const SceneDescription& scene, Model model) {
  return std::ranges::all_of(scene.objects, [&](const ObjectDescription& object) {
    if (shader_of(scene, object) != nullptr) return false;
    if (scene.model) return *scene.model == model;
    return !object.material.empty() && scene.materials.at(object.material).values.model == model;
  });
}

std::string unread_by_shader(const std::string& name, const ShaderDescription& shader) {
  // Shadows, bounces and the albedo pass read the first three, and _Time has other forms.
  const bool is_read =
      is_among(name, {shader.main_color_name, shader.main_texture, "_Cutoff", "_Time"}) ||
      std::ranges::any_of(shader.compiled->generated().uniforms, [&](const auto& uniform) {
        return uniform.is_read && uniform.name.starts_with(name);
      });
  return is_read ? "" : "the shader's picture does not depend on it";
}

std::string unread_by_stock(const std::string& name, const std::set<std::string>& read) {
  return read.contains(name) ? "" : "with its other settings, the material does not use it";
}

std::string unread_by_pbr(const std::string& key, const Material& m, bool is_traced) {
  if (is_among(key, {"specular", "gloss", "shininess"}))
    return "the pbr model takes roughness and specular_strength instead";
  if (key == "sheen_roughness" && m.sheen == glm::vec3(0.0f)) return "the material has no sheen";
  if (key == "clearcoat_roughness" && m.coat == 0.0f) return "the material has no clearcoat";
  if (key.starts_with("attenuation_") && m.transmission == 0.0f)
    return "the material has no transmission";
  if (key == "occlusion_texture" && is_traced) return "only the direct integrator reads it";
  if (is_among(key, {"ior", "specular_strength", "specular_tint", "transmission"}) &&
      m.metallic == 1.0f && !m.metallic_map) {
    return "the material is all metal";
  }
  return "";
}

std::string unread_by_model(const std::string& key, const Material& m, const ModelRow& model) {
  std::string ignores = fmt::format("the {} model does not read it", model.name);
  const bool is_for_pbr =
      is_among(key,
               {"roughness", "ior", "specular_strength", "specular_tint", "occlusion_texture"}) ||
      key.starts_with("sheen") || key.starts_with("clearcoat") || key.starts_with("attenuation_") ||
      (key.starts_with("metallic") && m.transmission == 0.0f);
  if (is_for_pbr) return ignores + "; add --model pbr";
  if (is_among(key, {"specular", "gloss", "shininess"}) && model.default_shininess == 1.0f)
    return ignores;
  if (is_among(key, {"gloss", "shininess"}) && m.specular == glm::vec3(0.0f))
    return "the material's specular is black";
  if (is_among(key, {"shading", "normal_texture"}) && model.value == Model::unlit &&
      !m.albedo_from_ramp) {
    return ignores;
  }
  return "";
}

std::string unread_in_material(Steps steps, const SceneDescription& scene) {
  const std::string &name = steps[0], &key = steps[1];
  if (std::ranges::count(scene.objects, name, &ObjectDescription::material) == 0)
    return "no object has this material";
  if (const auto own = scene.material_shaders.find(name); own != scene.material_shaders.end())
    return key == "properties" && steps.size() > 2 ? unread_by_shader(steps[2], *own->second) : "";
  if (key == "properties") {
    const auto stock = scene.stock_properties.find(name);
    if (steps.size() > 2 && stock != scene.stock_properties.end() && !scene.shader)
      return unread_by_stock(steps[2], stock->second);
    return steps.size() < 3 || is_among(steps[2], {"_Color", "_MainTex", "_BaseColor", "_BaseMap"})
               ? ""
               : "--model or --shader replaces this material's shader";
  }
  if (scene.shader && !is_among(key, {"color", "texture", "normal_texture", "shader"}))
    return "--shader replaces this material's model";
  if (key == "model" && scene.model) return "--model replaces this material's model";

  const Material& m = scene.materials.at(name).values;
  const ModelRow& model = models[static_cast<int>(scene.model.value_or(m.model))];
  if (key == "alpha_cutoff" && m.alpha_mode != AlphaMode::mask) return "its alpha_mode is not mask";
  if (key == "ramp" && !m.albedo_from_ramp && model.value != Model::toon_ramp &&
      model.value != Model::view_blinn_phong) {
    return fmt::format("the {} model has no ramp", model.name);
  }
  // A bake turns a panorama's suns into lamps.
  const bool may_have_suns =
      scene.integrator == Integrator::baked && scene.environment && scene.environment->image;
  if (model.value != Model::pbr && is_among(key, {"specular", "gloss", "shininess"}) &&
      has_no_lamps(scene) && !may_have_suns)
    return fmt::format("the {} model has highlights only from lamps; add one, or use --model pbr",
                       model.name);
  return model.value == Model::pbr ? unread_by_pbr(key, m, scene.integrator != Integrator::direct)
                                   : unread_by_model(key, m, model);
}

std::string unread_in_light(Steps steps, const SceneDescription& scene) {
  const std::string &top = steps.front(), &last = steps.back();
  const bool is_traced = scene.integrator != Integrator::direct;
  if (top == "bounces" && !is_traced)
    return "the direct integrator follows no bounces; add --integrator baked";
  if (top == "bake" && scene.integrator != Integrator::baked)
    return "only the baked integrator has a bake";
  if (last == "shadows" && is_traced) return "under baked and path every light casts shadows";
  if (top == "shadows" && has_no_lamps(scene)) return "the scene has no lamps";
  if (top == "environment" && last == "rotate" && !(scene.environment && scene.environment->image))
    return "an even sky is the same from all sides; add a panorama with --environment";
  if (top == "environment" &&
      (last == "visible" || (scene.environment && scene.environment->is_visible)))
    return "";
  // The ground shows shadows whatever stands on it, and takes its rays from ambient_occlusion.
  if (scene.ground) return "";
  if (top == "ambient_occlusion" && is_traced)
    return "baked and path trace the occlusion themselves";
  if (all_have_model(scene, Model::unlit)) return "the unlit model takes no light";
  if (!is_traced && all_have_model(scene, Model::toon_ramp) &&
      (last == "shadows" || std::ranges::count(steps, "to_light") > 0)) {
    return "the toon-ramp model ignores a light's direction and shadows";
  }
  return "";
}

std::string why_unread(const std::string& key, const SceneDescription& scene) {
  const std::vector<std::string> steps = split_key(key);
  const std::string& top = steps[0];
  if (top == "materials" && steps.size() > 2)
    return unread_in_material(Steps(steps).subspan(1), scene);
  if (top == "properties" && steps.size() > 1 && !scene.material_of_all.empty())
    return unread_by_stock(steps[1], scene.stock_properties.at(scene.material_of_all));
  if (top == "properties" && steps.size() > 1 && scene.shader)
    return unread_by_shader(steps[1], *scene.shader);
  if (is_among(top, {"bounces", "bake", "shadows", "lights", "ambient", "environment",
                     "ambient_occlusion"})) {
    return unread_in_light(steps, scene);
  }
  if (key.starts_with("image.background") && scene.environment && scene.environment->is_visible)
    return "the environment is visible, and hides the background";
  if (top == "objects" && steps.size() == 3 &&
      is_among(steps[2], {"animation", "time", "water", "color_by"})) {
    const std::size_t index = to_count(steps[1]).value_or(SIZE_MAX);
    if (index < scene.objects.size() && scene.objects[index].asset) return "the object is a sphere";
  }
  return "";
}

using Programs = std::vector<std::shared_ptr<const shaderlab::CompiledShader>>;

Programs programs_of(const SceneDescription& scene) {
  Programs programs;
  if (scene.shader) programs.push_back(scene.shader->compiled);
  for (const auto& entry : scene.material_shaders) programs.push_back(entry.second->compiled);
  return programs;
}

}  // namespace

void require_effects(std::span<const SceneDocument> documents,
                     std::span<const std::vector<Setting>> swept, const SceneOptions& options) {
  std::map<std::string, const char*> doubted;  // Each key that changes, with its option.
  for (const std::vector<Setting>& settings : swept) {
    for (std::size_t i = 0; i < settings.size(); ++i) {
      if (settings[i].value != swept[0][i].value) doubted[settings[i].key] = "--sweep";
    }
  }
  // The first values, each other value by itself, and all last values together.
  std::vector<std::vector<Setting>> trials(2);
  for (const auto* variations : {&options.variations, &options.view_variations}) {
    for (const Variation& variation : *variations) {
      const std::vector<Setting> values = variation.extremes();
      if (variation.choices.size() > 1 || variation.low != variation.high)
        doubted[variation.key] = variations == &options.variations ? "--vary" : "--vary-view";
      trials[1].push_back(values.back());
      for (const Setting& value : std::span(values).subspan(1)) trials.push_back({value});
    }
  }

  const auto sets = [&](std::string_view key) {
    return std::ranges::any_of(options.settings, [&](const Setting& setting) {
      return setting.key == key && setting.value != "null";
    });
  };
  if (sets("shader") && (sets("model") || doubted.contains("model")))
    throw UsageError("--shader and a model each replace every material's shading; give one");

  std::optional<SceneDescription> first;
  for (const std::vector<Setting>& trial : trials) {
    for (const SceneDocument& document : documents) {
      if (doubted.empty()) return;
      const SceneDescription scene = with_settings(document, trial, options).describe();
      if (!first) first = scene;
      // A property may also switch a keyword or a command such as Cull.
      const bool recompiles = programs_of(scene) != programs_of(*first);
      std::erase_if(doubted, [&](const auto& entry) {
        return why_unread(entry.first, scene).empty() ||
               (recompiles && contains(entry.first, "properties"));
      });
    }
  }
  if (doubted.empty() || !first) return;
  const auto& [key, option] = *doubted.begin();
  throw UsageError("{} {}: every value would give the same picture, because {}", option, key,
                   why_unread(key, *first));
}

}  // namespace shadecast
