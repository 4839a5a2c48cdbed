#include "session/placement.h"

#include "io/error.h"

namespace shadecast {

Bounds measure_asset(SceneLoader& loader, SceneDescription& description, bool keep_units) {
  loader.read_assets(description);
  ObjectDescription unplaced = description.objects[0];
  if (!keep_units) unplaced.transform = glm::dmat4(1.0);
  return loader.measure(unplaced, description.subject_measure);
}

PlacedScene place_asset(SceneLoader& loader, SceneDescription description, bool keep_units,
                        const std::optional<Bounds>& measured) {
  if (measured) loader.read_assets(description);
  const Bounds bounds = measured ? *measured : measure_asset(loader, description, keep_units);
  ObjectDescription& object = description.objects[0];
  if (!std::isnormal(bounds.longest_side()) || bounds.longest_side() < 0.0) {
    throw Error("{}: nothing to draw: it has no extent, or no finite one", description.name);
  }

  PlacedScene placed{.file = object.asset->file, .measured = bounds};
  if (keep_units) {
    placed.subject = {bounds.center(), bounds.longest_side()};
  } else {
    placed.scale = 1.0 / bounds.longest_side();
    glm::dmat4 normalize(placed.scale);
    normalize[3] = glm::dvec4(-placed.scale * bounds.center(), 1.0);
    object.transform *= normalize;
  }
  placed.subject.parts = object.asset->instances.size();
  placed.to_world = object.transform * object.asset->from_file;
  placed.scene = loader.load(std::move(description));
  return placed;
}

PlacedScene place_scene(SceneLoader& loader, SceneDescription description) {
  PlacedScene placed{loader.load(std::move(description))};
  const Scene& scene = placed.scene;
  const Bounds& bounds = scene.shapes.visible;
  placed.subject = {scene.camera.look_at.value_or(bounds.center()), bounds.longest_side()};
  if (scene.camera.position) placed.subject.eye = scene_viewpoint(scene).position;
  return placed;
}

}  // namespace shadecast
