#include "cpu/png_writer.h"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "kernel/png/coders.h"

namespace shadecast {
namespace {

/// Writes bits to memory that has room for them, and for eight bytes more.
struct BitCursor {
  char* next;
  std::uint64_t pending = 0;
  int count = 0;

  void put(std::uint32_t bits, int length) {
    static_assert(std::endian::native == std::endian::little);
    pending |= std::uint64_t{bits} << count;
    count += length;
    std::memcpy(next, &pending, sizeof pending);
    next += count >> 3;
    pending >>= count & ~7;
    count &= 7;
  }

  void pad_to_byte() { put(0, -count & 7); }
};

struct SymbolCounter {
  int pixel_bytes;
  std::array<std::uint32_t, symbol_count> counts{};

  void literal(std::uint32_t byte) { ++counts[byte]; }
  void run(std::uint32_t, int count) { ++counts[length_code(count * pixel_bytes).symbol]; }
};

[[gnu::flatten]] std::array<Code, symbol_count> fit_code(const Pieces pieces, std::size_t view) {
  SymbolCounter counter{pieces.source.pixel_bytes()};
  for (std::uint32_t row = 0; row < pieces.counted_rows(); ++row) {
    for (std::uint32_t column = 0; column < pieces.per_row(); ++column) {
      pieces.code(view, pieces.counted_row(row), column, counter);
    }
  }
  std::uint16_t by_weight[symbol_count];
  std::iota(by_weight, by_weight + symbol_count, 0);
  std::ranges::sort(by_weight, {}, [&](int i) { return std::pair(counter.counts[i], i); });
  std::uint32_t weights[symbol_count];
  for (int i = 0; i < symbol_count; ++i) weights[i] = weight_of(counter.counts[by_weight[i]]);
  int per_length[longest_code + 1];
  count_code_lengths(weights, per_length);
  std::array<Code, symbol_count> codes{};
  assign_codes(per_length, by_weight, codes.data());
  return codes;
}

/// Returns the cursor after the row, and adds to Adler-32's two sums.
[[gnu::flatten]] BitCursor write_row(const Pieces pieces, std::size_t view, int y,
                                     const Code* codes, BitCursor out, std::uint64_t (&sums)[2]) {
  for (std::uint32_t column = 0; column < pieces.per_row(); ++column) {
    SummingCoder<BitCursor> coder{{codes, pieces.source.pixel_bytes(), out}};
    pieces.code(view, y, column, coder);
    out = coder.huffman.out;
    const AdlerSums& adler = coder.adler.sums;
    sums[0] += adler.bytes;
    sums[1] += adler.share_of_running(pieces.bytes_from(y, column) - adler.count);
  }
  return out;
}

}  // namespace

std::string write_png(const Pieces& pieces, std::size_t view, std::string_view head) {
  const std::array<Code, symbol_count> codes = fit_code(pieces, view);
  // Two bytes for each of a row's, or the block's header.
  std::string room(2 * pieces.row_bytes() + block_header_bits / 8 + 64, '\0');
  std::string file(head);
  BitCursor out{room.data()};
  const auto flush = [&] { file.append(room.data(), std::exchange(out.next, room.data())); };
  put_big_endian(out, 0);  // The length, which is not known yet.
  put_big_endian(out, pixel_chunk_type);
  start_stream(out, codes.data(), pieces.source.pixel_bytes());
  std::uint64_t sums[2] = {};
  for (int y = 0; y < pieces.height; ++y) {
    flush();
    out = write_row(pieces, view, y, codes.data(), out, sums);
  }
  end_stream(out, codes.data(), adler32(sums[0], sums[1], pieces.bytes_from(0, 0)));
  flush();

  const std::size_t length = file.size() - head.size() - chunk_start_bytes;
  close_file(out, libdeflate_crc32(0, file.data() + head.size() + 4, length + 4));
  flush();
  put_big_endian(out, length);
  file.replace(head.size(), 4, room, 0, 4);
  return file;
}

}  // namespace shadecast
