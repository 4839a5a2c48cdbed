#pragma once

#include "film/png_source.h"
#include "geometry/view.h"

// Deflate (RFC 1951) without a search. Rows get the Paeth filter, and the only match is a run of
// equal filtered pixels. So any piece of a row can be coded without the others.

namespace shadecast {

/// Literals, the end of the block, and the codes of match lengths.
inline constexpr int symbol_count = 286;
inline constexpr int end_of_block = 256;

/// A piece's bytes fit in one match, which holds 258.
inline constexpr int piece_bytes = 256;

struct LengthCode {
  int symbol;
  std::uint32_t extra;
  int extra_bits;
};

/// For lengths from 3 to 257. From 11 on, every four symbols take one more extra bit.
HOST_DEVICE inline LengthCode length_code(int length) {
  const std::uint32_t over = length - 3;
  const int bits = (over >= 8) + (over >= 16) + (over >= 32) + (over >= 64) + (over >= 128);
  return {257 + 4 * bits + static_cast<int>(over >> bits), over & ((1U << bits) - 1), bits};
}

/// Each byte less its Paeth prediction (PNG specification, 9.4).
HOST_DEVICE inline std::uint32_t paeth_filtered(std::uint32_t pixel, std::uint32_t left,
                                                std::uint32_t above, std::uint32_t corner) {
  if (pixel == left && above == corner) return 0;
  std::uint32_t filtered = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    const int a = left >> shift & 0xff, b = above >> shift & 0xff, c = corner >> shift & 0xff;
    const int from_a = abs(b - c), from_b = abs(a - c), from_c = abs(a + b - 2 * c);
    const int prediction = from_a <= from_b && from_a <= from_c ? a : from_b <= from_c ? b : c;
    filtered |= (((pixel >> shift) - prediction) & 0xff) << shift;
  }
  return filtered;
}

/// A stack of images, cut into pieces that are numbered in the order of their files.
struct Pieces {
  View<const std::uint32_t> pixels;
  PngSource source;
  int width;
  int height;

  HOST_DEVICE int piece_pixels() const { return piece_bytes / source.pixel_bytes(); }
  HOST_DEVICE std::uint32_t per_row() const {
    return (width + piece_pixels() - 1) / piece_pixels();
  }
  HOST_DEVICE std::uint32_t per_image() const { return per_row() * height; }
  /// With the byte that names the filter.
  HOST_DEVICE std::uint64_t row_bytes() const { return 1 + width * source.pixel_bytes(); }

  /// How many filtered bytes of its image come before a piece.
  HOST_DEVICE std::uint64_t bytes_before(std::uint32_t piece) const {
    const std::uint32_t column = piece % per_row();
    return piece / per_row() * row_bytes() + (column == 0 ? 0 : 1 + column * piece_bytes);
  }

  /// Calls `coder.literal(byte)` and `coder.run(filtered_pixel, count)` in order. A run repeats the
  /// pixel before it, which may lie in the piece before.
  template <class Coder>
  HOST_DEVICE void code(std::size_t view, std::uint32_t piece, Coder& coder) const {
    const int y = static_cast<int>(piece / per_row());
    const int first = static_cast<int>(piece % per_row()) * piece_pixels();
    const int last = first + piece_pixels() < width ? first + piece_pixels() : width;
    const std::size_t row = (view * height + y) * width;
    const auto here = [&](int x) { return x < 0 ? 0 : source.png_bytes(pixels[row + x]); };
    const auto over = [&](int x) {
      return x < 0 || y == 0 ? 0 : source.png_bytes(pixels[row - width + x]);
    };
    const auto literals = [&](std::uint32_t filtered) {
      for (int i = 0; i < source.pixel_bytes(); ++i) coder.literal(filtered >> 8 * i & 0xff);
    };

    constexpr std::uint32_t paeth = 4;
    if (first == 0) coder.literal(paeth);
    std::uint32_t left = here(first - 1), corner = over(first - 1);
    std::uint32_t previous = paeth_filtered(left, here(first - 2), corner, over(first - 2));
    int run = 0;
    for (int x = first; x <= last; ++x) {
      std::uint32_t filtered = 0;
      if (x < last) {
        const std::uint32_t pixel = here(x), above = over(x);
        filtered = paeth_filtered(pixel, left, above, corner);
        left = pixel;
        corner = above;
        if (x > 0 && filtered == previous) {
          ++run;
          continue;
        }
      }
      // The shortest match has three bytes.
      if (run * source.pixel_bytes() >= 3) {
        coder.run(previous, run);
      } else if (run > 0) {
        literals(previous);
      }
      if (x < last) literals(filtered);
      run = 0;
      previous = filtered;
    }
  }
};

}  // namespace shadecast
