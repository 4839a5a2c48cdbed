#pragma once

#include <bit>
#include <cstdint>

#include "cpu/short_box.h"

namespace shadecast {

/// A bit for each box of a block. Which of the small ones pass a test is a matter of chance, so
/// neither a branch nor the address of a store should depend on that.
using Chosen = std::uint64_t;

template <class Visit>
void for_each_bit(Chosen bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// The boxes of primitives that are sorted together.
class BoxBlock {
 public:
  static constexpr std::uint32_t size = 64;

  alignas(32) ShortBox boxes[size];

  /// Call it when the first `count` boxes are set.
  void measure(std::size_t count) {
    std::fill(boxes + count, boxes + size, ShortBox{});
#pragma omp simd
    for (std::size_t i = 0; i < size; ++i) pixels_[i] = boxes[i].pixels();
  }

  int pixels(int i) const { return pixels_[i]; }

  Chosen larger_than(int pixels) const {
    std::uint32_t low = 0, high = 0;
#pragma omp simd reduction(| : low, high)
    for (std::uint32_t i = 0; i < 32; ++i) {
      low |= std::uint32_t{pixels_[i] > pixels} << i;
      high |= std::uint32_t{pixels_[32 + i] > pixels} << i;
    }
    return Chosen{high} << 32 | low;
  }

 private:
  alignas(32) int pixels_[size];
};

}  // namespace shadecast
