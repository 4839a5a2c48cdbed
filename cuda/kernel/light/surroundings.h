#pragma once

#include "kernel/geometry/exponentials.h"
#include "kernel/material/texture_filter.h"

// The light that comes from far away on all sides, blurred for a roughness. The marked part heads
// every generated shader, so it keeps to what is both C and C++.

namespace shadecast {

// BEGIN SHARED
/// A round soft light whose mean over the sphere is 1: a spherical Gaussian. Blurring one by
/// another adds their variances (Iwasaki et al. 2012).
HOST_DEVICE inline float softbox(float cosine, float variance) {
  const float sharpness = 1.0f / variance;
  return 2.0f * sharpness / (1.0f - exponential(-2.0f * sharpness)) *
         exponential(sharpness * (cosine - 1.0f));
}

/// The built-in surroundings: a bright ceiling, a dim floor and three soft boxes. Its mean is 1, so
/// it shares out the ambient colour and adds nothing to it.
HOST_DEVICE inline float studio(float x, float y, float z, float roughness) {
  // The variance of GGX's reflection lobe, levelling off at that of a cosine lobe, 0.47.
  const float alpha_squared = roughness * roughness * roughness * roughness;
  const float blur = 2.0f * alpha_squared / (1.0f + 3.25f * alpha_squared);
  const float horizon = 0.15f + 2.0f * sqrtf(blur);
  return 0.35f + 0.4f * smooth_step(-horizon, horizon, y) +
         0.22f * softbox(-0.48f * x + 0.6f * y + 0.64f * z, 0.07f + blur) +
         0.13f * softbox(0.8f * x + 0.6f * z, 0.1f + blur) +
         0.10f * softbox(0.36f * x + 0.48f * y - 0.8f * z, 0.06f + blur);
}

/// A panorama, blurred for evenly spaced roughnesses from 0 to 1. The last level is also the
/// irradiance over pi, because GGX at roughness 1 is a cosine lobe.
struct PanoramaArrays {
  const struct TextureLevel* levels;
  const float* texels;  ///< RGB.
  int level_count;
};

HOST_DEVICE inline struct Texel panorama_texel(const struct PanoramaArrays* panorama,
                                               unsigned long long index) {
  const float* rgb = panorama->texels + 3 * index;
  const struct Texel texel = {rgb[0], rgb[1], rgb[2], 1.0f};
  return texel;
}

HOST_DEVICE inline struct Texel panorama_level(const struct PanoramaArrays* panorama, int level,
                                               float u, float v) {
  const struct Taps at = taps_at(panorama->levels[level], u, v, wrap_repeat, wrap_clamp);
  return between(between(panorama_texel(panorama, at.top + at.left),
                         panorama_texel(panorama, at.top + at.right), at.across),
                 between(panorama_texel(panorama, at.bottom + at.left),
                         panorama_texel(panorama, at.bottom + at.right), at.across),
                 at.down);
}

/// The middle of the image lies along -Z, and +X to the right of that.
HOST_DEVICE inline struct Texel panorama_at(const struct PanoramaArrays* panorama, float x, float y,
                                            float z, float roughness) {
  const float u = 0.5f + atan2f(x, -z) * 0.159154943f;
  const float v = 0.5f + atan2f(y, sqrtf(x * x + z * z)) * 0.318309886f;
  const float level = saturated(roughness) * (panorama->level_count - 1);
  const int sharp = (int)level;
  const struct Texel color = panorama_level(panorama, sharp, u, v);
  if (!(level > sharp)) return color;
  return between(color, panorama_level(panorama, sharp + 1, u, v), level - sharp);
}
// END SHARED

}  // namespace shadecast
