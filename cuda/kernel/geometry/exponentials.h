#pragma once

#include <cstdint>
#include <cstring>

#include "kernel/geometry/vectors.h"

// For shading. A GPU has instructions for these. A CPU gets polynomials, good to a few units in the
// last place, since a library call would keep a loop from running in SIMD lanes.

namespace shadecast {

/// Of a positive, finite number.
HOST_DEVICE inline float binary_logarithm(float x) {
#ifdef __CUDA_ARCH__
  return __log2f(x);
#else
  std::int32_t bits;
  memcpy(&bits, &x, sizeof bits);
  constexpr std::int32_t root_of_half = 0x3f3504f3;
  const std::int32_t exponent = (bits - root_of_half) >> 23;
  bits -= exponent * (1 << 23);
  memcpy(&x, &bits, sizeof x);
  // The series of 2 artanh(s) / ln 2.
  const float s = (x - 1.0f) / (x + 1.0f), t = s * s, tt = t * t;
  return exponent + s * ((2.88539008f + 0.961796694f * t) +
                         tt * ((0.577078016f + 0.412198583f * t) + 0.320598898f * tt));
#endif
}

/// The same, rounded down.
HOST_DEVICE inline int binary_exponent(float x) {
  std::int32_t bits;
  memcpy(&bits, &x, sizeof bits);
  return (bits >> 23) - 127;
}

/// 2^x for x < 127. It gives 0 below 2^-60, so that no later product is a slow subnormal number.
HOST_DEVICE inline float power_of_two(float x) {
#ifdef __CUDA_ARCH__
  return exp2f(x);
#else
  const float kept = max(x, -61.0f);
  const auto biased = static_cast<std::int32_t>(kept + 127.5f);  // NOLINT: never negative.
  const float f = kept - (biased - 127), ff = f * f;
  const std::int32_t bits = biased << 23;
  float whole;
  memcpy(&whole, &bits, sizeof whole);
  // Taylor's series, for f within a half of 0.
  const float part = (1.0f + 0.693147181f * f) +
                     ff * ((0.240226507f + 0.0555041087f * f) +
                           ff * ((0.00961812911f + 0.00133335581f * f) + 0.000154035304f * ff));
  return x > -60.0f ? whole * part : 0.0f;
#endif
}

HOST_DEVICE inline float exponential(float x) { return power_of_two(1.44269504f * x); }

}  // namespace shadecast
