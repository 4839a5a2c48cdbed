#pragma once

#include <cstdint>

#include "kernel/geometry/vectors.h"

namespace shadecast {

/// The 63-bit place of a point of the unit cube along a Z-order curve.
HOST_DEVICE inline std::uint64_t morton_code(glm::vec3 at) {
  // Puts two zeros after each of the 21 bits of a fraction.
  const auto spread = [](float fraction) {
    constexpr float cells = 1 << 21;
    auto bits = static_cast<std::uint64_t>(min(saturated(fraction) * cells, cells - 1.0f));
    bits = (bits | bits << 32) & 0x001f00000000ffff;
    bits = (bits | bits << 16) & 0x001f0000ff0000ff;
    bits = (bits | bits << 8) & 0x100f00f00f00f00f;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
    return (bits | bits << 2) & 0x1249249249249249;
  };
  return spread(at.x) << 2 | spread(at.y) << 1 | spread(at.z);
}

}  // namespace shadecast
