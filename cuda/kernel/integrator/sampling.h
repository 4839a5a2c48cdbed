#pragma once

#include <cstdint>

#include "kernel/geometry/sample_pattern.h"

// Fixed sample patterns. They depend on the pixel alone, so every back end and run agrees.

namespace shadecast {

/// Which sample of which pixel.
struct SampleIndex {
  int x;
  int y;
  int sample;

  /// The pixel's, for `Sequence`.
  HOST_DEVICE std::uint32_t seed() const { return x * 0x8da6b343U + y * 0xd8163841U; }
};

/// Ray `ray` of a pixel's `count`, cosine-weighted around +Z: a Fibonacci spiral, which each pixel
/// turns and shifts by the R2 sequence (Roberts 2018) so that bands become fine grain.
HOST_DEVICE inline glm::vec3 hemisphere_direction(int x, int y, int ray, int count) {
  // Fractions of 2^32, whose sums wrap exactly: 1/p and 1/p^2 for the plastic number p, and the
  // golden ratio's inverse.
  constexpr std::uint32_t first = 3242174889U, second = 2447445414U, golden = 2654435769U;
  const float turn = static_cast<float>(x * first + y * second + ray * golden) * 0x1p-32f;
  const float shift = static_cast<float>(x * second + y * golden) * 0x1p-32f;
  // Staying 3 degrees above the horizon keeps rays off the neighbouring faces of a smooth mesh.
  const float radius_squared = 0.997f * (ray + shift) / count;
  return {sqrtf(radius_squared) * around_circle(turn), sqrtf(1.0f - radius_squared)};
}

}  // namespace shadecast
