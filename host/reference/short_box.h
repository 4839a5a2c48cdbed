#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "raster/screen.h"

namespace shadecast {

/// A `PixelBox` in eight bytes. The far sides are negated, so that the box around several is the
/// least of each number.
struct ShortBox {
  using Vector = std::int16_t __attribute__((vector_size(8)));

  std::int16_t sides[4];

  void set(PixelBox box) {
    sides[0] = box.columns.first, sides[1] = box.rows.first;
    sides[2] = -box.columns.last, sides[3] = -box.rows.last;
  }

  PixelBox box() const { return {Span{sides[0], -sides[2]}, Span{sides[1], -sides[3]}}; }

  PixelBox within(Span rows) const {
    PixelBox part = box();
    part.rows = {std::max(part.rows.first, rows.first), std::min(part.rows.last, rows.last)};
    return part;
  }

  bool is_one_pixel() const { return negated_size() == 0xffffffffU; }
  bool empty() const { return (~negated_size() & 0x80008000U) != 0; }

 private:
  /// The two numbers in one word.
  std::uint32_t negated_size() const {
    const auto all = std::bit_cast<Vector>(sides);
    return std::bit_cast<std::uint64_t>(all + __builtin_shufflevector(all, all, 2, 3, 0, 1));
  }
};

static_assert(widest_screen + 2 < INT16_MAX);

inline ShortBox around(ShortBox a, ShortBox b, ShortBox c) {
  using Sides = ShortBox::Vector;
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
