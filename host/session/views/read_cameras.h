#pragma once

#include "scene/viewpoint.h"

namespace shadecast {

inline constexpr int max_views = 100'000;

/// A lens as far as a file states it. Lengths are pixels of an image of `size`.
struct GivenLens {
  std::optional<glm::dvec2> size;  ///< Absent means the size that is rendered.
  std::optional<glm::dvec2> focal_length;
  /// These stand in for the focal lengths. One alone serves both axes.
  std::optional<double> angle_x_radians, angle_y_radians;
  std::optional<glm::dvec2> principal_point;
  bool orthographic = false;
  /// Blender's stand-in for an orthographic focal length: the longer side of the view.
  std::optional<double> ortho_scale;
};

struct GivenCamera {
  glm::dvec3 position{0.0};
  glm::dmat3 axes{1.0};  ///< As a Viewpoint's.
  std::optional<GivenLens> lens;
  std::optional<glm::dvec2> size;   ///< Of the image, in a file that gives no lens.
  bool needs_ortho_height = false;  ///< The file says that it is orthographic, but not how wide.

  /// Needs a lens, which it scales to this image. Throws if the two differ in shape.
  Viewpoint viewpoint(const ImageSettings& image) const;
};

/// Reads a JSON file of any dialect that `batch` writes, or a COLMAP text model, into the Y-up
/// world. `z_up` is the world of a file that does not state its own.
std::vector<GivenCamera> read_cameras(const Path& path, bool z_up);

/// `path` is one of a COLMAP text model's files, its folder, or the folder that holds sparse/0.
/// Cameras come in the order of their images' names, and in the model's own world.
std::vector<GivenCamera> read_colmap(const Path& path);

}  // namespace shadecast
