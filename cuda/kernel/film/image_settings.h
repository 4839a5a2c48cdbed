#pragma once

#include "kernel/film/tone_map.h"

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
  bool positions_z_up = false;
  glm::vec3 origin{0.0f};    ///< Of render space, in scene units.
  float depth_scale = 1.0f;  ///< Scene units for each unit of render space.
  ToneMap tone_map = ToneMap::none;
  float gain = 1.0f;              ///< The exposure, as a factor.
  float brightest_sample = 1.0f;  ///< Before the gain.
  bool shows_sky = false;         ///< The environment takes the background's place.
  bool stores_floats = false;     ///< The picture is `Pass::float_color`.

  /// Whether `store_picture` has to finish each pixel, even one that shows nothing.
  HOST_DEVICE bool is_composited() const { return shows_sky || stores_floats; }

  /// Whether a pixel is more than the mean of samples that are clamped to white.
  HOST_DEVICE bool is_developed() const {
    return tone_map != ToneMap::none || gain != 1.0f || brightest_sample != 1.0f || is_composited();
  }
};

}  // namespace shadecast
