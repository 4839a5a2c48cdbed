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

/// A panorama, blurred for the roughnesses 0, 0.1, 0.2, 0.4, 0.6, 0.8 and 1. The last level is also
/// the irradiance over pi, because GGX at roughness 1 is a cosine lobe.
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

HOST_DEVICE inline float panorama_level_for(float roughness) {
  return 5.0f * (saturated(roughness) + min(saturated(roughness), 0.2f));
}

/// atan2 to within 2e-6 (Hastings 1955), at a quarter of a library call's cost.
HOST_DEVICE inline float angle_of(float y, float x) {
  const float t = min(fabsf(x), fabsf(y)) / max(max(fabsf(x), fabsf(y)), 1e-30f), s = t * t;
  float angle = t * (0.99997726f + s * (s * 0.19354346f - 0.33262347f) +
                     s * s * s * (s * (0.05265332f - s * 0.0117212f) - 0.11643287f));
  angle = fabsf(y) > fabsf(x) ? 1.57079633f - angle : angle;
  angle = x < 0.0f ? 3.14159265f - angle : angle;
  return y < 0.0f ? -angle : angle;
}

/// The middle of the image lies along -Z, and +X to the right of that.
HOST_DEVICE inline float panorama_u(float x, float z) {
  return 0.5f + angle_of(x, -z) * 0.159154943f;
}

HOST_DEVICE inline float panorama_v(float x, float y, float z) {
  return 0.5f + angle_of(y, sqrtf(x * x + z * z)) * 0.318309886f;
}

HOST_DEVICE inline struct Texel panorama_at(const struct PanoramaArrays* panorama, float x, float y,
                                            float z, float roughness) {
  const float u = panorama_u(x, z), v = panorama_v(x, y, z);
  const float level = panorama_level_for(roughness);
  const int sharp = (int)level;
  const struct Texel color = panorama_level(panorama, sharp, u, v);
  if (!(level > sharp)) return color;
  return between(color, panorama_level(panorama, sharp + 1, u, v), level - sharp);
}
// END SHARED

}  // namespace shadecast
