#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "kernel/raster/screen.h"

namespace shadecast {

/// A `PixelBox` in four 16-bit numbers. The far sides are negated, so that the box around several
/// is the least of each number.
struct ShortBox {
  std::int32_t near, far;  ///< Each has a column in its low half, and a row in its high one.

  void set(PixelBox box) {
    near = pair(box.columns.first, box.rows.first);
    far = pair(-box.columns.last, -box.rows.last);
  }

  PixelBox box() const {
    return {Span{low_half(near), -low_half(far)}, Span{near >> 16, -(far >> 16)}};
  }

  PixelBox within(Span rows) const {
    PixelBox part = box();
    part.rows = {std::max(part.rows.first, rows.first), std::min(part.rows.last, rows.last)};
    return part;
  }

  int pixels() const { return box().columns.size() * box().rows.size(); }

 private:
  static std::int32_t pair(int column, int row) { return (column & 0xffff) | row << 16; }
  static int low_half(std::int32_t both) { return both << 16 >> 16; }
};

static_assert(widest_screen + 2 < INT16_MAX);

inline ShortBox around(ShortBox a, ShortBox b, ShortBox c) {
  using Sides = std::int16_t __attribute__((vector_size(8)));
  const auto least = [](Sides p, Sides q) { return p < q ? p : q; };
  return std::bit_cast<ShortBox>(
      least(std::bit_cast<Sides>(a), least(std::bit_cast<Sides>(b), std::bit_cast<Sides>(c))));
}

/// A primitive, and the pixels that it may cover.
struct BoxedPrimitive {
  ShortBox box;
  std::uint32_t primitive;
};

}  // namespace shadecast
