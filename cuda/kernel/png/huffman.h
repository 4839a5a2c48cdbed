#pragma once

#include "kernel/png/pieces.h"

namespace shadecast {

inline constexpr int longest_code = 15;

/// A symbol's bits, in the order that they are written.
struct alignas(4) Code {
  std::uint16_t bits;
  std::uint16_t length;
};

/// Counts how many symbols get each code length. `weights` ascend, and are used as work space. The
/// tree is built in place (Moffat and Katajainen 1995).
HOST_DEVICE inline void count_code_lengths(std::uint32_t* weights, int* per_length) {
  // Each inner node holds first its weight, then its parent, then its depth.
  int leaf = 0, root = 0;
  for (int next = 0; next < symbol_count - 1; ++next) {
    std::uint32_t sum = 0;
    for (int child = 0; child < 2; ++child) {
      if (leaf < symbol_count && (root == next || weights[leaf] <= weights[root])) {
        sum += weights[leaf++];
      } else {
        sum += weights[root];
        weights[root++] = next;
      }
    }
    weights[next] = sum;
  }
  weights[symbol_count - 2] = 0;
  for (int node = symbol_count - 3; node >= 0; --node) weights[node] = weights[weights[node]] + 1;

  // The places at a depth that inner nodes leave free are leaves. Deep ones are raised to the
  // limit.
  for (int length = 0; length <= longest_code; ++length) per_length[length] = 0;
  int node = symbol_count - 2;
  for (std::uint32_t depth = 0, places = 1; places > 0; ++depth) {
    std::uint32_t inner = 0;
    for (; node >= 0 && weights[node] == depth; --node) ++inner;
    per_length[depth < longest_code ? depth : longest_code] += static_cast<int>(places - inner);
    places = 2 * inner;
  }

  // That overfills the code. Each step pairs one longest code with the deepest shorter one.
  int excess = -(1 << longest_code);
  for (int length = 1; length <= longest_code; ++length) {
    excess += per_length[length] << (longest_code - length);
  }
  for (; excess > 0; --excess) {
    int length = longest_code - 1;
    while (per_length[length] == 0) --length;
    --per_length[longest_code];
    --per_length[length];
    per_length[length + 1] += 2;
  }
}

/// Reverses the low `length` bits, of at most 16. Deflate writes a code from its high end.
HOST_DEVICE inline std::uint32_t reversed(std::uint32_t bits, int length) {
  bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
  bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
  bits = (bits & 0x0f0f) << 4 | (bits >> 4 & 0x0f0f);
  return ((bits & 0xff) << 8 | bits >> 8) >> (16 - length);
}

/// The canonical code (RFC 1951, 3.2.2). `by_weight` lists the symbols, lightest first.
HOST_DEVICE inline void assign_codes(const int* per_length, const std::uint16_t* by_weight,
                                     Code* codes) {
  std::uint32_t next[longest_code + 1];
  next[0] = 0;
  int rank = symbol_count;
  for (int length = 1; length <= longest_code; ++length) {
    next[length] = (next[length - 1] + per_length[length - 1]) << 1;
    for (int i = 0; i < per_length[length]; ++i) codes[by_weight[--rank]].length = length;
  }
  for (int symbol = 0; symbol < symbol_count; ++symbol) {
    const int length = codes[symbol].length;
    codes[symbol].bits = reversed(next[length]++, length);
  }
}

/// A symbol may occur only in rows that were not counted, so each gets a code.
HOST_DEVICE inline std::uint32_t weight_of(std::uint32_t count) { return 2 * count + 1; }

/// Three bits of block type, three counts, 19 lengths of three bits, then four bits for each symbol
/// and for five distance codes.
inline constexpr int block_header_bits = 3 + 5 + 5 + 4 + 19 * 3 + 4 * (symbol_count + 5);

/// Starts the last block, with dynamic codes. The distance of one pixel is the only one, and its
/// code is a single zero.
template <class Writer>
HOST_DEVICE void write_block_header(Writer& out, const Code* codes, int pixel_bytes) {
  out.put(0b101, 3);
  out.put(symbol_count - 257, 5);
  out.put(5 - 1, 5);
  out.put(19 - 4, 4);
  // The three repeat codes come first and go unused. The 16 lengths then stand for themselves.
  for (int i = 0; i < 19; ++i) out.put(i < 3 ? 0 : 4, 3);
  for (int symbol = 0; symbol < symbol_count; ++symbol)
    out.put(reversed(codes[symbol].length, 4), 4);
  // Strict decoders want a complete code, so the fifth gets the other bit.
  for (int code = 0; code < 5; ++code) {
    out.put(reversed(code == pixel_bytes - 1 || code == 4 ? 1 : 0, 4), 4);
  }
}

}  // namespace shadecast
