#include "bench/orbit.h"

#include <glm/gtc/matrix_transform.hpp>

#include "bench/models.h"
#include "scene/shapes.h"
#include "session/documents.h"

namespace shadecast {
namespace {

void fit_unit_sphere(ObjectDescription& object) {
  const glm::dvec3 center = bounds_of(object, Measure::visible).center();
  double radius = 0.0;
  for (const Instance& instance : object.asset->instances) {
    const Mesh& mesh = object.asset->meshes[instance.mesh];
    const glm::dmat4 transform = object.transform * instance.transform;
    const double scale = glm::length(transform[0]);
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
      const glm::dvec3 position = transform * glm::dvec4(mesh.positions[i], 1.0);
      radius = std::max(
          radius, glm::distance(position, center) + (mesh.points ? scale * mesh.radii[i] : 0.0));
    }
  }
  const glm::dmat4 shrink = glm::scale(glm::dmat4(1.0), glm::dvec3(1.0 / radius));
  object.transform = glm::translate(shrink, -center) * object.transform;
}

bool names_a_look(const SceneOptions& options) {
  return std::ranges::any_of(options.settings,
                             [](const Setting& each) { return each.key == "look"; });
}

/// Objects that shared an asset still do.
void subdivide_objects(std::span<ObjectDescription> objects, int times, const Limits& limits) {
  std::map<std::shared_ptr<const Asset>, std::shared_ptr<const Asset>> finer;
  for (ObjectDescription& object : objects) {
    std::shared_ptr<const Asset>& asset = finer[object.asset];
    if (!asset) asset = std::make_shared<Asset>(subdivided(*object.asset, times, limits));
    object.asset = asset;
  }
}

Scene load_scene_file(const Path& file, int subdivisions, const SceneOptions& options) {
  SceneDescription description = describe_document(scene_document(file, options), options);
  SceneLoader loader(options.load);
  loader.read_assets(description);
  if (subdivisions > 0) {
    subdivide_objects(description.objects, subdivisions, options.load.import.limits);
  }
  return loader.load(std::move(description));
}

}  // namespace

bool OrbitModel::is_scene() const { return !generate && is_scene_name(name); }

std::vector<OrbitModel> orbit_models(const std::vector<Path>& files) {
  std::vector<OrbitModel> models;
  for (const Path& file : files) models.push_back({file.string()});
  if (!models.empty()) return models;
  for (const int rings : {14, 38, 158, 632}) {
    models.push_back({"generated ball", [rings] { return bumpy_ball(rings); }});
  }
  models.push_back({"random spheres", [] { return random_spheres(1'000'000); }});
  return models;
}

Scene load_orbit(const OrbitModel& model, int subdivisions, SceneOptions options) {
  if (model.is_scene()) return load_scene_file(model.name, subdivisions, options);
  if (!options.scene_template && !names_a_look(options)) {
    options.settings.insert(
        options.settings.begin(),
        {{"image.samples", "1"},
         {"ambient", "[0.3, 0.3, 0.3]"},
         {"lights", R"([{"type": "directional", "to_light": [1, 2, 1], "intensity": 0.8}])"},
         {"materials", R"({"orbit": {"color": [0.8, 0.6, 0.4], "shininess": 32}})"}});
  }
  SceneDescription description = describe_document(asset_document(options), options);
  name_asset(description,
             {model.name, model.generate ? std::make_shared<Asset>(model.generate()) : nullptr});
  ObjectDescription& object = description.objects[0];
  SceneLoader loader(options.load);
  loader.read_assets(description);
  if (subdivisions > 0) subdivide_objects({&object, 1}, subdivisions, options.load.import.limits);
  fit_unit_sphere(object);
  return loader.load(std::move(description));
}

std::vector<Viewpoint> orbit_views(int count, const ImageSettings& image) {
  constexpr double golden_angle = 137.50776405003785;
  std::vector<Viewpoint> views;
  for (int i = 0; i < count; ++i) {
    const double elevation = glm::degrees(std::asin(1.0 - (2.0 * i + 1.0) / count));
    const glm::dvec3 back = orbit_direction(golden_angle * i, elevation);
    views.push_back(perspective(2.7 * back, upright_axes(back), 45.0, image));
  }
  return views;
}

std::vector<Viewpoint> turned_views(int count, const Scene& scene) {
  const Viewpoint own = scene_viewpoint(scene);
  const glm::dvec3 center = scene.shapes.visible.center();
  std::vector<Viewpoint> views(count, own);
  for (int i = 1; i < count; ++i) {
    const glm::dmat3 turn(
        glm::rotate(glm::dmat4(1.0), glm::radians(360.0 * i / count), glm::dvec3(0.0, 1.0, 0.0)));
    views[i].position = center + turn * (own.position - center);
    views[i].axes = turn * own.axes;
  }
  return views;
}

}  // namespace shadecast
