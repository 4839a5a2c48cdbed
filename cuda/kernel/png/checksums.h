#pragma once

#include <cstdint>

#include "kernel/geometry/host_device.h"

// Adler-32 and CRC-32 as sums of parts, so that threads can add theirs in any order.

namespace shadecast {

inline constexpr std::uint64_t adler_modulus = 65521;

/// Adler-32's two sums over one piece, starting from zero.
struct AdlerSums {
  std::uint32_t bytes = 0;
  std::uint32_t running = 0;
  std::uint32_t count = 0;

  HOST_DEVICE void add(std::uint32_t byte) {
    bytes += byte;
    running += bytes;
    ++count;
  }

  HOST_DEVICE void add_zeros(std::uint32_t zeros) {
    running += bytes * zeros;
    count += zeros;
  }

  /// The piece's share of the second sum, where `later` bytes follow it.
  HOST_DEVICE std::uint64_t share_of_running(std::uint64_t later) const {
    return (running + bytes * later) % adler_modulus;
  }
};

/// From the totals over all pieces of `count` bytes.
HOST_DEVICE inline std::uint32_t adler32(std::uint64_t bytes, std::uint64_t running,
                                         std::uint64_t count) {
  return static_cast<std::uint32_t>((running + count) % adler_modulus << 16 |
                                    (bytes + 1) % adler_modulus);
}

// A CRC is a polynomial over GF(2), with x^0 in the top bit.
HOST_DEVICE inline std::uint32_t times_x(std::uint32_t p) {
  return p >> 1 ^ ((p & 1) != 0 ? 0xedb88320 : 0);
}

HOST_DEVICE inline std::uint32_t crc_product(std::uint32_t a, std::uint32_t b) {
  std::uint32_t product = 0;
  for (; a != 0; a <<= 1, b = times_x(b)) product ^= (a >> 31) != 0 ? b : 0;
  return product;
}

struct CrcTables {
  std::uint32_t of_byte[256];
  /// x^(8 n) for n = digit * 256^place.
  std::uint32_t shifts[4][256];

  static CrcTables make() {
    CrcTables tables{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      tables.of_byte[byte] = byte;
      for (int bit = 0; bit < 8; ++bit) tables.of_byte[byte] = times_x(tables.of_byte[byte]);
    }
    constexpr std::uint32_t one = 0x80000000;
    std::uint32_t step = one >> 8;
    for (auto& place : tables.shifts) {
      place[0] = one;
      for (int digit = 1; digit < 256; ++digit) place[digit] = crc_product(place[digit - 1], step);
      step = crc_product(place[255], step);
    }
    return tables;
  }

  HOST_DEVICE std::uint32_t with_byte(std::uint32_t crc, std::uint32_t byte) const {
    return crc >> 8 ^ of_byte[(crc ^ byte) & 0xff];
  }

  /// A part's share of the whole CRC, where `later` bytes follow it.
  HOST_DEVICE std::uint32_t share(std::uint32_t crc, std::uint32_t later) const {
    for (int place = 0; later != 0; ++place, later >>= 8)
      crc = crc_product(shifts[place][later & 0xff], crc);
    return crc;
  }
};

}  // namespace shadecast
