#pragma once

#include "kernel/geometry/vectors.h"
#include "kernel/material/rgba8.h"

namespace shadecast {

/// x^y for x > 0. The GPU's version is good to about y * 2^-22, far below one level in 255.
HOST_DEVICE inline float power(float x, float y) {
#ifdef __CUDA_ARCH__
  return __powf(x, y);
#else
  return powf(x, y);
#endif
}

// The sRGB transfer functions (IEC 61966-2-1).
HOST_DEVICE inline float srgb_to_linear(float c) {
  return c <= 0.04045f ? c / 12.92f : power((c + 0.055f) / 1.055f, 2.4f);
}

HOST_DEVICE inline float linear_to_srgb(float c) {
  return c <= 0.0031308f ? c * 12.92f : 1.055f * power(c, 1.0f / 2.4f) - 0.055f;
}

HOST_DEVICE inline glm::vec3 srgb_to_linear(glm::vec3 c) {
  return {srgb_to_linear(c.r), srgb_to_linear(c.g), srgb_to_linear(c.b)};
}

HOST_DEVICE inline std::uint8_t nearest_byte(float c) {
  return static_cast<std::uint8_t>(saturated(c) * 255.0f + 0.5f);  // NOLINT: never negative.
}

/// nearest_byte(linear_to_srgb(c)) by table, since powf is slow on a CPU. In fixed point, a value
/// plus its cell's entry carries into the upper half just where the next byte begins.
class SrgbEncoder {
 public:
  SrgbEncoder() noexcept {
    for (int cell = 0, byte = 0; cell <= cells; ++cell) {
      const auto next = static_cast<int>(ceilf(srgb_to_linear((byte + 0.5f) / 255.0f) * one));
      const bool steps = next <= (cell + 1) * width;
      entries_[cell] = steps ? (byte + 1) * width - next : (byte - cell) * width;
      if (steps) ++byte;
    }
  }

  std::uint8_t operator()(float c) const {
    const auto fixed = static_cast<int>(saturated(c) * one);
    return (fixed + entries_[fixed >> 16]) >> 16;
  }

 private:
  /// More cells than the curve's steepest slope of 12.92 * 255, so each spans at most two bytes.
  static constexpr int cells = 4096, width = 1 << 16, one = cells * width;
  int entries_[cells + 1];
};

inline const SrgbEncoder srgb_encoder;

HOST_DEVICE inline std::uint8_t nearest_srgb_byte(float c) {
#ifdef __CUDA_ARCH__
  return nearest_byte(linear_to_srgb(c));
#else
  return srgb_encoder(c);
#endif
}

/// Alpha is never gamma-encoded.
HOST_DEVICE inline Rgba8 to_bytes(glm::vec4 c, bool encode_srgb) {
  const auto byte = [&](float x) { return encode_srgb ? nearest_srgb_byte(x) : nearest_byte(x); };
  return {byte(c.r), byte(c.g), byte(c.b), nearest_byte(c.a)};
}

}  // namespace shadecast
