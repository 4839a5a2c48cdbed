#pragma once

#include "scene/scene.h"

namespace shadecast {

/// A camera in scene units.
struct Viewpoint {
  glm::dvec3 position{0.0};
  glm::dmat3 axes{1.0};  ///< Orthonormal columns: right, up, and back, so the view is along -Z.
  /// In pixels; for an orthographic camera, in pixels for each scene unit.
  glm::dvec2 focal_length{1.0};
  glm::dvec2 principal_point{0.0};  ///< In pixels from the top left corner of the image.
  bool orthographic = false;
};

/// Azimuth 0 is +Z and 90 is +X; elevation 90 is +Y.
glm::dvec3 orbit_direction(double azimuth_degrees, double elevation_degrees);

/// The axes of a camera that looks against the unit vector `back`. Where that is along `up`, an
/// axis across it stands in.
glm::dmat3 upright_axes(glm::dvec3 back, glm::dvec3 up = {0.0, 1.0, 0.0});

/// A centred pinhole with a full vertical angle.
Viewpoint perspective(glm::dvec3 position, const glm::dmat3& axes, double fov_degrees,
                      const ImageSettings& image);

/// Placed here, with the lens of the scene's own camera.
Viewpoint with_lens(const Scene& scene, glm::dvec3 position, const glm::dmat3& axes);

/// The scene's own camera, or one that frames it.
Viewpoint scene_viewpoint(const Scene& scene);

/// The same camera in render space.
Camera to_camera(const Viewpoint& viewpoint, const Scene& scene);

}  // namespace shadecast
