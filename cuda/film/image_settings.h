#pragma once

#include <glm/glm.hpp>

namespace shadecast {

struct ImageSettings {
  int width = 512;
  int height = 512;
  int samples = 4;
  int lattice_step = 3;        ///< See `sample_offset`.
  glm::vec4 background{0.0f};  ///< Straight alpha, in the space that lighting works in.
  bool linear = true;          ///< Lighting works in linear light, and pixels are encoded to sRGB.
  bool normals_in_camera_space = false;
  bool normals_z_up = false;  ///< For a world that has +Z where ours has +Y.
  float depth_scale = 1.0f;   ///< Scene units for each unit of render space.
};

}  // namespace shadecast
