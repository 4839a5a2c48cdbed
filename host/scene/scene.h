#pragma once

#include <functional>
#include <memory>

#include "asset/bounds.h"
#include "asset/counts.h"
#include "kernel/scene/scene_data.h"
#include "scene/description.h"

namespace shadecast {

/// The coordinates that renderers work in. A scene far from the origin is moved to it, and every
/// scene is scaled by a power of two to a size near 1, so floats serve whatever the units.
struct RenderSpace {
  glm::dvec3 origin{0.0};
  double scale = 1.0;

  glm::dvec3 from_scene(glm::dvec3 point) const { return (point - origin) * scale; }
  glm::dvec3 to_scene(glm::dvec3 point) const { return point / scale + origin; }
};

/// The placed shapes of a scene.
struct Shapes {
  std::shared_ptr<const Geometry> geometry;
  RenderSpace space;
  Bounds bounds;              ///< In scene units.
  Bounds visible;             ///< The part of that which decides the framing.
  bool spans_frames = false;  ///< Both hold every frame of an animation.
};

/// One of the scene's objects. Its number in the object pass is its index plus one.
struct SceneObject {
  std::string name;
  std::string category;
  glm::dmat4 transform{1.0};  ///< From its file's coordinates, or from the unit sphere.
  std::size_t first_part = 0;
  std::size_t part_count = 0;
};

/// A scene that is ready to draw.
struct Scene {
  std::string name;
  Shapes shapes;
  std::shared_ptr<const Look> look;
  ImageSettings image;
  CameraDescription camera;
  std::vector<SceneObject> objects;
  AssetCounts counts;  ///< Of the subject, or else of all objects.
  std::vector<Repair> repairs;
  Provenance others;             ///< Shaders, and what assets read besides their own file.
  std::optional<Moment> moment;  ///< Of the first object that a clip poses.
  std::size_t hidden_water = 0;
  /// Set where shaders move vertices with the camera. It takes this scene, and gives the one to
  /// draw.
  std::function<Scene(Scene, const Camera&)> seen_from;
};

}  // namespace shadecast
