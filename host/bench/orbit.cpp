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

}  // namespace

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
  if (!options.scene_template) {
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
  if (subdivisions > 0) {
    object.asset = std::make_shared<Asset>(
        subdivided(*object.asset, subdivisions, options.load.import.limits));
  }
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

}  // namespace shadecast
