#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "gpu/runtime/buffers.h"
#include "kernel/png/coders.h"

namespace shadecast {

/// What threads add up for one image.
struct ImageTotals {
  std::uint32_t weights[symbol_count];
  std::uint64_t adler_bytes;
  std::uint64_t adler_running;
  std::uint32_t crc;
  std::uint32_t crc_parts;
};

/// Where one file lies in the output.
struct FileSpan {
  std::uint64_t first_byte;
  std::uint64_t zlib_bytes;
};

/// Makes whole PNG files on the GPU, so that only compressed bytes cross the bus. Each image gets
/// its own Huffman code, so a file does not depend on the others in its stack.
class PngEncoder {
 public:
  /// `head` is all that precedes the pixels' chunk. Waits for the files, which are valid until the
  /// next call. Returns none if one would overflow that chunk's length of 2 GiB.
  std::span<const std::string_view> encode(Stream& stream, const Pieces& pieces,
                                           std::string_view head);

 private:
  DeviceBuffer<CrcTables> crc_tables_;
  DeviceBuffer<char> head_;
  DeviceBuffer<ImageTotals> totals_;
  DeviceBuffer<std::uint32_t> sorted_weights_;
  DeviceBuffer<std::uint16_t> sorted_symbols_;
  DeviceBuffer<Code> codes_;
  DeviceBuffer<std::uint64_t> piece_bits_;
  DeviceBuffer<std::uint64_t> zlib_bytes_;
  DeviceBuffer<FileSpan> spans_;
  DeviceBuffer<std::uint32_t> output_;

  // Queued uploads read these two.
  std::vector<char> host_head_;
  std::vector<FileSpan> host_spans_;
  PinnedBuffer pinned_;
  std::vector<std::string_view> files_;
};

}  // namespace shadecast
