#include "scene/read/looks.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "scene/read/read_scene.h"

namespace shadecast {

using Json = nlohmann::json;

LightDescription zero123_area_light(Random& random) {
  constexpr double side = 100.0;
  const double watts = 300.0 + 300.0 * random.next();
  return {.light = {.type = Light::Type::area, .to_light = {0.0f, 1.0f, 0.0f}},
          .intensity = static_cast<float>(watts / (4.0 * side * side)),
          .position = {2.0 * random.next() - 1.0, 0.5 + random.next(), 2.0 * random.next() - 1.0},
          .size = glm::dvec2(side)};
}

void light_bare_asset(SceneDescription& scene) {
  if (!scene.has_subject || scene.objects.size() > 1 || !scene.look.empty() || scene.lights ||
      scene.environment || scene.ambient || scene.integrator != Integrator::direct || scene.model ||
      scene.shader || !scene.materials.empty()) {
    return;
  }
  const ObjectDescription& object = scene.objects[0];
  // These two give a part's colour to its faces or vertices. Elsewhere such colours are a scan's.
  const Path name = lower_extension(object.file) == ".gz" ? object.file.stem() : object.file;
  const bool is_printed = lower_extension(name) == ".stl" || lower_extension(name) == ".3mf";
  const auto is_bare = [&](const Mesh& mesh) {
    return !mesh.points && (is_printed || (mesh.material < 0 && mesh.colors.empty()));
  };
  if (!object.asset->images.empty() || !std::ranges::all_of(object.asset->meshes, is_bare)) return;

  Json keys = Json::parse(std::ranges::find(looks, "cad", &LookRow::name)->scene_keys);
  keys["shadows"] = scene.shadows;
  SceneDescription cad;
  read_lighting(Field(keys, "cad"), {}, cad);
  scene.ambient = cad.ambient;
  scene.lights = cad.lights;
}

SceneDescription read_scene_in_look(const Json& document, const Path& path, bool has_subject) {
  const auto read = [&](const Json& root) {
    return read_scene(Field(root, path.native()), path.parent_path(), has_subject);
  };
  const std::optional<Field> name = Field(document, path.native()).find("look");
  if (!name) return read(document);
  std::vector<std::string_view> names;
  for (const LookRow& row : looks) names.push_back(row.name);
  const LookRow& look = looks[name->index_in(names)];

  Json root = Json::parse(look.scene_keys);
  const Json sky = document.value("environment", Json::object());
  if (!sky.is_object() || sky.contains("file")) {
    root.erase("environment");
    root.erase("lights");
  }
  const bool keeps_lights = root.contains("lights") && !document.contains("lights");
  root.merge_patch(document);

  SceneDescription scene = read(root);
  scene.look = look.name;
  scene.bare_color = look.bare_color;
  scene.lights_follow_subject = keeps_lights;
  if (keeps_lights) scene.random_light = look.random_light;
  return scene;
}

}  // namespace shadecast
