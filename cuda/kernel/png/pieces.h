#pragma once

#include "kernel/film/png_source.h"
#include "kernel/geometry/view.h"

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

  /// A code is fitted to about 64 rows, since more would hardly improve it. Their stride is odd, so
  /// that no pattern of a power of two can hide in it.
  HOST_DEVICE std::uint32_t counted_stride() const { return height / 64 | 1; }
  HOST_DEVICE std::uint32_t counted_rows() const { return height / counted_stride(); }
  HOST_DEVICE std::uint32_t counted_row(std::uint32_t number) const {
    return number * counted_stride() + counted_stride() / 2;
  }

  /// How many filtered bytes of its image there are from the start of a piece on.
  HOST_DEVICE std::uint64_t bytes_from(int y, int column) const {
    return (height - y) * row_bytes() - (column == 0 ? 0 : 1 + column * piece_bytes);
  }

  /// Calls `coder.literal(byte)` and `coder.run(filtered_pixel, count)` in order. A run repeats the
  /// pixel before it, which may lie in the piece before.
  template <class Coder>
  HOST_DEVICE void code(std::size_t view, int y, int column, Coder& coder) const {
    const int first = column * piece_pixels();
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
    // Most of a render is background. There, all pixels after the second only lengthen its run.
    const bool flat = last - first == piece_pixels() && is_flat(row + first) &&
                      (y == 0 || is_flat(row - width + first));
    const int end = flat ? first + 2 : last;
    int run = 0;
    for (int x = first; x <= end; ++x) {
      std::uint32_t filtered = 0;
      if (x == end) {
        run += last - end;
      } else {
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
      if (x < end) literals(filtered);
      run = 0;
      previous = filtered;
    }
  }

 private:
  HOST_DEVICE bool is_flat(std::size_t first) const {
    constexpr int stretch = 32;
    const std::uint32_t* words = &pixels[first];
    for (int start = 0; start < piece_pixels(); start += stretch) {
      std::uint32_t changes = 0;
      for (int i = 0; i < stretch; ++i) changes |= words[start + i] ^ words[0];
      if (changes != 0) return false;
    }
    return true;
  }
};

}  // namespace shadecast
