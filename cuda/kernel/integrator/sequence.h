#pragma once

#include <cstdint>

#include "kernel/geometry/vectors.h"

namespace shadecast {

HOST_DEVICE inline std::uint32_t reversed_bits(std::uint32_t x) {
#ifdef __CUDA_ARCH__
  return __brev(x);
#else
  x = __builtin_bswap32(x);
  x = (x & 0x0f0f0f0fU) << 4 | (x >> 4 & 0x0f0f0f0fU);
  x = (x & 0x33333333U) << 2 | (x >> 2 & 0x33333333U);
  return (x & 0x55555555U) << 1 | (x >> 1 & 0x55555555U);
#endif
}

/// Wellons's "lowbias32".
HOST_DEVICE inline std::uint32_t mixed_bits(std::uint32_t x) {
  x = (x ^ x >> 16) * 0x7feb352dU;
  x = (x ^ x >> 15) * 0x846ca68bU;
  return x ^ x >> 16;
}

/// The numbers of one sample among those that share a seed. Each pair is a point of its own
/// shuffled, Owen-scrambled Sobol sequence (Burley 2020), so that the samples together cover every
/// pair evenly. Nothing else goes in, so every back end and run agrees.
class Sequence {
 public:
  HOST_DEVICE Sequence(std::uint32_t seed, std::uint32_t sample)
      : seed_(seed), reversed_sample_(reversed_bits(sample)) {}

  /// In [0, 1).
  HOST_DEVICE glm::vec2 next_pair() {
    seed_ = mixed_bits(seed_ + 0x9e3779b9U);
    const std::uint32_t index = reversed_bits(scrambled(reversed_sample_, seed_));
    // Sobol's second matrix is Pascal's triangle, which five butterflies apply.
    std::uint32_t second = index ^ (index >> 1 & 0x55555555U);
    second ^= second >> 2 & 0x33333333U;
    second ^= second >> 4 & 0x0f0f0f0fU;
    second ^= second >> 8 & 0x00ff00ffU;
    second ^= second >> 16;
    return {fraction(scrambled(index, seed_ * 0x2c1b3c6dU + 1U)),
            fraction(scrambled(second, seed_ * 0x297a2d39U + 2U))};
  }

  /// A number that need not be well spread, and leaves the pairs as they are.
  HOST_DEVICE float loose(std::uint32_t salt) const {
    return fraction(mixed_bits(mixed_bits(seed_ + salt) ^ reversed_sample_));
  }

 private:
  /// Each bit is flipped by a function of those below it (Laine and Karras 2011).
  HOST_DEVICE static std::uint32_t scrambled(std::uint32_t x, std::uint32_t seed) {
    x ^= x * 0x3d20adeaU;
    x += seed;
    x *= seed >> 16 | 1U;
    x ^= x * 0x05526c56U;
    return x ^ x * 0x53a22864U;
  }

  HOST_DEVICE static float fraction(std::uint32_t lowest_first) {
    return static_cast<float>(reversed_bits(lowest_first) >> 8) * 0x1p-24f;
  }

  std::uint32_t seed_;
  std::uint32_t reversed_sample_;
};

}  // namespace shadecast
