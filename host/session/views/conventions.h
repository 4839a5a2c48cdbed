#pragma once

#include "scene/viewpoint.h"

namespace shadecast {

/// From the Y-up world that is rendered to the world of the camera files.
inline glm::dmat3 to_file_world(bool z_up) {
  return z_up ? glm::transpose(glm::dmat3(z_up_to_y_up())) : glm::dmat3(1.0);
}

/// Camera axes (right, up, back) to OpenCV's (right, down, forward), and the reverse.
inline glm::dmat3 flip_y_and_z(const glm::dmat3& axes) { return {axes[0], -axes[1], -axes[2]}; }

/// OpenCV puts whole numbers at pixel centres. COLMAP, nerfstudio and we put them at corners.
inline constexpr double opencv_pixel_shift = 0.5;

}  // namespace shadecast
