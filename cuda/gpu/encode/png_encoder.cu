// Fit a code to each image, measure every piece, scan, write every piece, and add the checksums.

#include "gpu/encode/png_encoder.h"

#include <algorithm>

#include "gpu/encode/bit_writer.h"

namespace shadecast {
namespace {

// A file is its head, the chunk's length and type, the zlib stream, its CRC, and the closing chunk.

/// The piece of a thread. Threads run down the columns of pieces, so that a warp's are mostly all
/// background or all busy.
struct PieceIndex {
  std::size_t view;
  std::uint32_t row;
  std::uint32_t column;

  HOST_DEVICE PieceIndex(std::size_t index, const Pieces& pieces, std::uint32_t rows)
      : view(index / (rows * pieces.per_row())) {
    const std::uint32_t own = index - view * rows * pieces.per_row();
    column = own / rows;
    row = own - column * rows;
  }
};

struct CountSymbols {
  Pieces pieces;
  View<ImageTotals> totals;

  struct Counter {
    std::uint32_t* weights;
    int pixel_bytes;
    std::uint32_t zeros = 0;  ///< The commonest symbol, kept apart to spare the atomic unit.

    HOST_DEVICE void add(int symbol, std::uint32_t count) {
      atomic(weights[symbol]).fetch_add(count, relaxed);
    }
    HOST_DEVICE void literal(std::uint32_t byte) {
      if (byte == 0) {
        ++zeros;
      } else {
        add(static_cast<int>(byte), 1);
      }
    }
    HOST_DEVICE void run(std::uint32_t, int count) {
      add(length_code(count * pixel_bytes).symbol, 1);
    }
  };

  HOST_DEVICE void operator()(std::size_t index) const {
    const PieceIndex at(index, pieces, pieces.counted_rows());
    Counter counter{totals[at.view].weights, pieces.source.pixel_bytes()};
    pieces.code(at.view, pieces.counted_row(at.row), at.column, counter);
    if (counter.zeros > 0) counter.add(0, counter.zeros);
  }
};

/// Sorts an image's symbols: each finds its own rank.
struct RankSymbol {
  View<const ImageTotals> totals;
  View<std::uint32_t> sorted_weights;
  View<std::uint16_t> sorted_symbols;

  HOST_DEVICE void operator()(std::size_t index) const {
    const int symbol = static_cast<int>(index % symbol_count);
    const std::uint32_t* weights = totals[index / symbol_count].weights;
    std::size_t place = index - symbol;
    for (int other = 0; other < symbol_count; ++other) {
      place +=
          weights[other] < weights[symbol] || (weights[other] == weights[symbol] && other < symbol);
    }
    sorted_weights[place] = weight_of(weights[symbol]);
    sorted_symbols[place] = symbol;
  }
};

struct MakeCode {
  View<const std::uint32_t> sorted_weights;
  View<const std::uint16_t> sorted_symbols;
  View<Code> codes;

  HOST_DEVICE void operator()(std::size_t view) const {
    const std::size_t first = view * symbol_count;
    std::uint32_t weights[symbol_count];
    for (int i = 0; i < symbol_count; ++i) weights[i] = sorted_weights[first + i];
    int per_length[longest_code + 1];
    count_code_lengths(weights, per_length);
    assign_codes(per_length, &sorted_symbols[first], &codes[first]);
  }
};

struct MeasurePiece {
  Pieces pieces;
  View<const Code> codes;
  View<std::uint64_t> piece_bits;  ///< With one more entry, where the scan leaves the total.
  View<ImageTotals> totals;

  struct BitCount {
    std::uint32_t bits = 0;
    HOST_DEVICE void put(std::uint32_t, int count) { bits += count; }
  };

  HOST_DEVICE void operator()(std::size_t index) const {
    if (index == 0) piece_bits[piece_bits.size() - 1] = 0;
    const auto [view, row, column] = PieceIndex(index, pieces, pieces.height);
    SummingCoder<BitCount> measure{{&codes[view * symbol_count], pieces.source.pixel_bytes()}};
    pieces.code(view, row, column, measure);
    piece_bits[(view * pieces.height + row) * pieces.per_row() + column] = measure.huffman.out.bits;
    const AdlerSums& adler = measure.adler.sums;
    if (adler.bytes == 0) return;
    const std::uint64_t later = pieces.bytes_from(row, column) - adler.count;
    atomic(totals[view].adler_bytes).fetch_add(adler.bytes, relaxed);
    atomic(totals[view].adler_running).fetch_add(adler.share_of_running(later), relaxed);
  }
};

/// The scanned sizes of the pieces.
struct Offsets {
  View<const std::uint64_t> bits;
  std::uint32_t per_image;

  /// From the start of the zlib stream. Piece `per_image` is the end of the block.
  HOST_DEVICE std::uint64_t first_bit(std::size_t view, std::uint32_t piece) const {
    return 8 * zlib_header_bytes + block_header_bits + bits[view * per_image + piece] -
           bits[view * per_image];
  }
};

struct MeasureFile {
  Offsets offsets;
  View<const Code> codes;
  View<std::uint64_t> zlib_bytes;

  HOST_DEVICE void operator()(std::size_t view) const {
    const std::uint64_t bits = offsets.first_bit(view, offsets.per_image) +
                               codes[view * symbol_count + end_of_block].length;
    zlib_bytes[view] = (bits + 7) / 8 + adler_bytes;
  }
};

struct Output {
  View<std::uint32_t> words;
  View<const FileSpan> spans;
  View<const char> head;

  HOST_DEVICE std::uint64_t zlib_start(std::size_t view) const {
    return spans[view].first_byte + head.size() + chunk_start_bytes;
  }
};

/// A thread for each piece, and after those one for the frame of each file.
struct WriteStreams {
  Pieces pieces;
  View<const Code> codes;
  Offsets offsets;
  View<const ImageTotals> totals;
  Output output;

  HOST_DEVICE void operator()(std::size_t index) const {
    const std::size_t piece_count = totals.size() * offsets.per_image;
    if (index >= piece_count) return write_frame(index - piece_count);
    const auto [view, row, column] = PieceIndex(index, pieces, pieces.height);
    HuffmanCoder<BitWriter> writer{&codes[view * symbol_count], pieces.source.pixel_bytes(),
                                   writer_at(view, row * pieces.per_row() + column)};
    pieces.code(view, row, column, writer);
    writer.out.finish();
  }

  HOST_DEVICE BitWriter writer_at(std::size_t view, std::uint32_t piece) const {
    return {output.words, 8 * output.zlib_start(view) + offsets.first_bit(view, piece)};
  }

  /// What stands before and after the pieces, up to the CRC.
  HOST_DEVICE void write_frame(std::size_t view) const {
    const Code* own = &codes[view * symbol_count];
    BitWriter front(output.words, 8 * output.spans[view].first_byte);
    for (std::size_t i = 0; i < output.head.size(); ++i)
      front.put(static_cast<std::uint8_t>(output.head[i]), 8);
    put_big_endian(front, output.spans[view].zlib_bytes);
    put_big_endian(front, pixel_chunk_type);
    start_stream(front, own, pieces.source.pixel_bytes());
    front.finish();

    BitWriter back = writer_at(view, offsets.per_image);
    end_stream(
        back, own,
        adler32(totals[view].adler_bytes, totals[view].adler_running, pieces.bytes_from(0, 0)));
    back.finish();
  }
};

constexpr std::uint32_t crc_part_bytes = 256;

/// The CRC covers the chunk's type and the zlib stream. The last thread to add its part closes the
/// file.
struct SumCrcPart {
  Output output;
  View<const CrcTables> tables;
  std::uint32_t per_file;
  View<ImageTotals> totals;

  HOST_DEVICE void operator()(std::size_t index) const {
    const std::size_t view = index / per_file;
    const std::uint64_t start = output.zlib_start(view) - 4;
    const std::uint64_t end = output.zlib_start(view) + output.spans[view].zlib_bytes;
    const std::uint64_t first = start + index % per_file * crc_part_bytes;
    if (first >= end) return;
    const std::uint64_t last = first + crc_part_bytes < end ? first + crc_part_bytes : end;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(output.words.data());
    std::uint32_t crc = first == start ? ~0U : 0;
    for (std::uint64_t i = first; i < last; ++i) crc = tables[0].with_byte(crc, bytes[i]);
    atomic(totals[view].crc).fetch_xor(tables[0].share(crc, end - last), relaxed);
    const std::uint32_t others = (end - start - 1) / crc_part_bytes;
    if (atomic(totals[view].crc_parts).fetch_add(1, acquire_release) != others) return;
    BitWriter out(output.words, 8 * end);
    close_file(out, ~atomic(totals[view].crc).load(relaxed));
    out.finish();
  }
};

}  // namespace

std::span<const std::string_view> PngEncoder::encode(Stream& stream, const Pieces& pieces,
                                                     std::string_view head) {
  const NvtxRange range("encode PNG");
  static const CrcTables tables = CrcTables::make();
  if (crc_tables_.view().empty()) crc_tables_.upload(stream, {&tables, 1});
  const std::size_t views = pieces.pixels.size() / pieces.width / pieces.height;
  const std::size_t piece_count = views * pieces.per_image();
  const auto totals = totals_.zeros(stream, views);
  const auto weights = sorted_weights_.resize(stream, views * symbol_count);
  const auto symbols = sorted_symbols_.resize(stream, views * symbol_count);
  const auto codes = codes_.resize(stream, views * symbol_count);
  const auto piece_bits = piece_bits_.resize(stream, piece_count + 1);
  const auto zlib_bytes = zlib_bytes_.resize(stream, views);

  launch("count symbols", stream, views * pieces.counted_rows() * pieces.per_row(),
         CountSymbols{pieces, totals});
  launch("rank symbols", stream, views * symbol_count, RankSymbol{totals, weights, symbols});
  launch("make codes", stream, views, MakeCode{weights, symbols, codes});
  launch("measure pieces", stream, piece_count, MeasurePiece{pieces, codes, piece_bits, totals});
  stream.exclusive_scan(piece_bits);
  const Offsets offsets{piece_bits, pieces.per_image()};
  launch("measure files", stream, views, MeasureFile{offsets, codes, zlib_bytes});

  const std::size_t frame_bytes = head.size() + chunk_start_bytes + closing_bytes;
  const std::span<const std::uint64_t> sizes = pinned_.download(stream, zlib_bytes);
  const std::uint64_t largest = *std::max_element(sizes.begin(), sizes.end());
  if (largest > INT32_MAX) return {};
  std::uint64_t total_bytes = 0;
  host_spans_.clear();
  for (const std::uint64_t size : sizes) {
    host_spans_.push_back({total_bytes, size});
    total_bytes += frame_bytes + size;
  }
  host_head_.assign(head.begin(), head.end());
  const Output output{output_.zeros(stream, (total_bytes + 3) / 4),
                      spans_.upload(stream, host_spans_), head_.upload(stream, host_head_)};

  const auto crc_parts = static_cast<std::uint32_t>((largest + 4) / crc_part_bytes + 1);
  launch("write pieces", stream, piece_count + views,
         WriteStreams{pieces, codes, offsets, totals, output});
  launch("sum CRCs", stream, views * crc_parts,
         SumCrcPart{output, crc_tables_.view(), crc_parts, totals});

  const auto* bytes = reinterpret_cast<const char*>(pinned_.download(stream, output.words).data());
  files_.clear();
  for (const FileSpan& span : host_spans_)
    files_.emplace_back(bytes + span.first_byte, frame_bytes + span.zlib_bytes);
  return files_;
}

}  // namespace shadecast
