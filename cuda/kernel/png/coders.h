#pragma once

#include "kernel/png/checksums.h"
#include "kernel/png/huffman.h"

// What `Pieces::code` can feed, and the rest of the zlib stream. A `Bits` takes `put(bits, count)`,
// low bits first, and `pad_to_byte()`.

namespace shadecast {

inline constexpr int zlib_header_bytes = 2, adler_bytes = 4;

template <class Bits>
HOST_DEVICE void put_big_endian(Bits& out, std::uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) out.put(value >> shift & 0xff, 8);
}

template <class Bits>
HOST_DEVICE void start_stream(Bits& out, const Code* codes, int pixel_bytes) {
  out.put(0x0178, 8 * zlib_header_bytes);  // Deflate, a 32 kB window, the fastest level.
  write_block_header(out, codes, pixel_bytes);
}

template <class Bits>
HOST_DEVICE void end_stream(Bits& out, const Code* codes, std::uint32_t adler) {
  out.put(codes[end_of_block].bits, codes[end_of_block].length);
  out.pad_to_byte();
  put_big_endian(out, adler);
}

inline constexpr std::uint32_t pixel_chunk_type = 0x49444154;  // "IDAT"
inline constexpr int chunk_start_bytes = 8, closing_bytes = 4 + 12;

/// The CRC of the pixels' chunk, and the closing chunk.
template <class Bits>
HOST_DEVICE void close_file(Bits& out, std::uint32_t crc) {
  put_big_endian(out, crc);
  put_big_endian(out, 0);
  put_big_endian(out, 0x49454e44);  // "IEND"
  put_big_endian(out, 0xae426082);  // Its CRC.
}

/// Sums the filtered bytes for Adler-32.
struct AdlerCoder {
  int pixel_bytes;
  AdlerSums sums;

  HOST_DEVICE void literal(std::uint32_t byte) { sums.add(byte); }
  HOST_DEVICE void run(std::uint32_t pixel, int count) {
    if (pixel == 0) return sums.add_zeros(count * pixel_bytes);
    for (int i = 0; i < count * pixel_bytes; ++i) {
      sums.add(pixel >> 8 * (i & (pixel_bytes - 1)) & 0xff);
    }
  }
};

template <class Bits>
struct HuffmanCoder {
  const Code* codes;
  int pixel_bytes;
  Bits out;

  HOST_DEVICE void literal(std::uint32_t byte) {
    const Code code = codes[byte];
    out.put(code.bits, code.length);
  }
  /// The distance's code is one zero.
  HOST_DEVICE void run(std::uint32_t, int count) {
    const LengthCode length = length_code(count * pixel_bytes);
    const Code code = codes[length.symbol];
    out.put(code.bits | length.extra << code.length, code.length + length.extra_bits + 1);
  }
};

/// Codes a piece and sums it at once.
template <class Bits>
struct SummingCoder {
  HuffmanCoder<Bits> huffman;
  AdlerCoder adler{huffman.pixel_bytes};

  HOST_DEVICE void literal(std::uint32_t byte) {
    huffman.literal(byte);
    adler.literal(byte);
  }
  HOST_DEVICE void run(std::uint32_t pixel, int count) {
    huffman.run(pixel, count);
    adler.run(pixel, count);
  }
};

}  // namespace shadecast
