#pragma once

#include <cmath>
#include <glm/glm.hpp>

#include "kernel/geometry/host_device.h"

namespace shadecast {

inline constexpr float pi = 3.14159265358979f;

// Selections, not fminf and fmaxf, which are library calls on x86. A NaN in `a` gives `b`.
HOST_DEVICE inline float min(float a, float b) {
#ifdef __CUDA_ARCH__
  return fminf(a, b);
#else
  return a < b ? a : b;
#endif
}

HOST_DEVICE inline float max(float a, float b) {
#ifdef __CUDA_ARCH__
  return fmaxf(a, b);
#else
  return a > b ? a : b;
#endif
}

/// Clamps to 0..1. NaN gives 0.
HOST_DEVICE inline float saturated(float x) { return min(max(x, 0.0f), 1.0f); }
HOST_DEVICE inline glm::vec3 saturated(glm::vec3 v) {
  return {saturated(v.x), saturated(v.y), saturated(v.z)};
}

HOST_DEVICE inline float smooth_step(float low, float high, float x) {
  const float t = saturated((x - low) / (high - low));
  return t * t * (3.0f - 2.0f * t);
}

// For sets of up to four bits, from tables. Older x86 has no instruction to count them.
HOST_DEVICE inline int lowest_bit(unsigned bits) { return 0x12131210U >> 2 * bits & 3; }
HOST_DEVICE inline int bit_count(unsigned bits) { return 0x4332322132212110U >> 4 * bits & 15; }

HOST_DEVICE inline float largest(glm::vec3 v) { return max(v.x, max(v.y, v.z)); }

HOST_DEVICE inline glm::vec3 absolute(glm::vec3 v) { return {fabsf(v.x), fabsf(v.y), fabsf(v.z)}; }

/// 1 / sqrt(x). A GPU's instruction for it is good to two units in the last place.
HOST_DEVICE inline float inverse_root(float x) {
#ifdef __CUDA_ARCH__
  return rsqrtf(x);
#else
  return 1.0f / sqrtf(x);
#endif
}

/// The direction of `v`, or `fallback` where it is too short to have one.
HOST_DEVICE inline glm::vec3 unit_or(glm::vec3 v, glm::vec3 fallback) {
  constexpr float smallest_normal_float = 1.2e-38f;
  const float square = glm::dot(v, v);
  if (!(square > smallest_normal_float)) return fallback;
  return v * inverse_root(square);
}

HOST_DEVICE inline glm::vec3 unit(glm::vec3 v) { return unit_or(v, glm::vec3(0.0f)); }

template <class T>
HOST_DEVICE T interpolate(glm::vec3 weights, const T& a, const T& b, const T& c) {
  return weights.x * a + weights.y * b + weights.z * c;
}

/// Columns: two tangents, then `normal` (Duff et al. 2017). The seam lies a little off z = 0, where
/// rounding would otherwise put the normals of axis-aligned faces on either side of it.
HOST_DEVICE inline glm::mat3 basis_around(glm::vec3 normal) {
  const float sign = normal.z > -0.0123f ? 1.0f : -1.0f;
  const float a = -1.0f / (sign + normal.z);
  const float b = normal.x * normal.y * a;
  return {glm::vec3(1.0f + sign * normal.x * normal.x * a, sign * b, -sign * normal.x),
          glm::vec3(b, sign + normal.y * normal.y * a, -normal.y), normal};
}

/// The cosine and the sine of a fraction of a full turn, which may be up to 64 turns.
HOST_DEVICE inline glm::vec2 around_circle(float turns) {
#ifdef __CUDA_ARCH__
  // The intrinsics are good to 2^-21 within half a turn of 0.
  const float angle = 2.0f * pi * (turns - rintf(turns));
  return {__cosf(angle), __sinf(angle)};
#else
  // Taylor's series for half of the angle, good to 2^-21 too. They take a third of a library call.
  const float x = pi * (turns - static_cast<float>(static_cast<int>(turns + 64.5f) - 64));
  const float s = x * x, ss = s * s;
  const float sine = x * ((1.0f - 0.16666667f * s) + ss * ((8.3333333e-3f - 1.9841270e-4f * s) +
                                                           ss * (2.7557319e-6f - 2.4680e-8f * s)));
  const float cosine = (1.0f - 0.5f * s) + ss * ((4.1666667e-2f - 1.3888889e-3f * s) +
                                                 ss * (2.4801587e-5f - 2.7052e-7f * s));
  return {(cosine - sine) * (cosine + sine), 2.0f * sine * cosine};
#endif
}

/// From the unit square, with the density cos / pi.
HOST_DEVICE inline glm::vec3 cosine_direction(glm::vec3 normal, glm::vec2 u) {
  return basis_around(normal) * glm::vec3(sqrtf(u.y) * around_circle(u.x), sqrtf(1.0f - u.y));
}

}  // namespace shadecast
