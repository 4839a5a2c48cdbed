#pragma once

#include <cstdint>

namespace shadecast {

/// A texel or a pixel, with straight alpha.
struct alignas(4) Rgba8 {
  std::uint8_t r, g, b, a;

  bool operator==(const Rgba8&) const = default;
};

}  // namespace shadecast
