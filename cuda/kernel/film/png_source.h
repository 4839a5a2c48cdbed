#pragma once

#include <cstdint>
#include <cstring>

#include "kernel/geometry/vectors.h"

namespace shadecast {

/// How the four bytes of a pass's pixel become a PNG's pixel.
struct PngSource {
  enum class Kind : std::uint8_t { rgba, distance, label };

  Kind kind = Kind::rgba;
  float steps_per_unit = 1.0f;  ///< Of a distance.

  HOST_DEVICE int pixel_bytes() const { return kind == Kind::rgba ? 4 : 2; }

  /// The pixel's bytes in file order, the first lowest. 16-bit values are big-endian.
  HOST_DEVICE std::uint32_t png_bytes(std::uint32_t word) const {
    if (kind == Kind::rgba) return word;
    if (kind == Kind::distance && word != 0) {
      float depth;
      memcpy(&depth, &word, sizeof depth);
      // 0 means no depth: the background, and a stray point beyond the last step.
      const float steps = max(rintf(depth * steps_per_unit), 1.0f);
      word = steps <= 65535.0f ? static_cast<std::uint32_t>(steps) : 0;
    }
    return (word >> 8 & 0xff) | (word & 0xff) << 8;
  }
};

}  // namespace shadecast
