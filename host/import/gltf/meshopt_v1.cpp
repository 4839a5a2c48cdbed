#include "import/gltf/meshopt_v1.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace shadecast::gltf {
namespace {

constexpr std::size_t group_size = 16, largest_block = 256, channel_bytes = 4;

/// The deltas of one byte position, for each element of a block.
using Plane = std::array<std::uint8_t, largest_block>;

/// Gives zeros past the end, so that only the caller of a whole block has to check.
class Reader {
 public:
  explicit Reader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  std::uint8_t take() { return position_++ < bytes_.size() ? bytes_[position_ - 1] : 0; }
  void take(std::uint8_t* target, std::size_t count) {
    std::generate_n(target, count, [this] { return take(); });
  }
  bool overran() const { return position_ > bytes_.size(); }
  bool at_end() const { return position_ == bytes_.size(); }

 private:
  std::span<const std::uint8_t> bytes_;
  std::size_t position_ = 0;
};

int two_bits_at(const std::uint8_t* packed, std::size_t index) {
  return packed[index / 4] >> (index % 4 * 2) & 3;
}

void read_group(Reader& reader, int bits, std::uint8_t* deltas) {
  std::uint8_t packed[group_size] = {};
  reader.take(packed, group_size * bits / 8);
  if (bits == 0 || bits == 8) {
    std::memcpy(deltas, packed, group_size);
    return;
  }
  const int sentinel = (1 << bits) - 1;
  for (std::size_t i = 0; i < group_size; ++i) {
    // Single bits fill a byte from its low end, and wider fields from its high end.
    const int shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
    const int delta = packed[i * bits / 8] >> shift & sentinel;
    deltas[i] = delta == sentinel ? reader.take() : delta;
  }
}

void read_plane(Reader& reader, int control, std::size_t count, Plane& plane) {
  constexpr int all_zero = 2, literal = 3;
  if (control == all_zero) return plane.fill(0);
  if (control == literal) return reader.take(plane.data(), count);
  constexpr int widths[] = {0, 1, 2, 4, 8};
  const std::size_t groups = (count + group_size - 1) / group_size;
  std::uint8_t header[largest_block / group_size / 4] = {};
  reader.take(header, (groups + 3) / 4);
  for (std::size_t group = 0; group < groups; ++group) {
    read_group(reader, widths[control + two_bits_at(header, group)], &plane[group * group_size]);
  }
}

/// Adds zigzag deltas in lanes of `bits` bits, each wrapping by itself.
std::uint32_t add_lanes(std::uint32_t previous, std::uint32_t deltas, int bits) {
  const std::uint32_t mask = (1U << bits) - 1;
  std::uint32_t sum = 0;
  for (int shift = 0; shift < 32; shift += bits) {
    const std::uint32_t zigzag = deltas >> shift & mask;
    const std::uint32_t delta = (zigzag & 1) != 0 ? ~(zigzag >> 1) : zigzag >> 1;
    sum |= (((previous >> shift) + delta) & mask) << shift;
  }
  return sum;
}

bool is_channel_mode(std::uint8_t mode) { return mode <= 1 || (mode & 0xF) == 2; }

std::uint32_t apply_deltas(std::uint8_t mode, std::uint32_t previous, std::uint32_t deltas) {
  if (mode == 0) return add_lanes(previous, deltas, 8);
  if (mode == 1) return add_lanes(previous, deltas, 16);
  return previous ^ std::rotr(deltas, mode >> 4);
}

}  // namespace

bool decode_meshopt_v1(std::span<const std::uint8_t> stream, std::size_t stride,
                       std::span<std::uint8_t> elements) {
  const std::size_t channels = stride / channel_bytes, total = elements.size() / stride;
  const std::size_t padded_tail = std::max<std::size_t>(stride + channels, 24);
  if (stream.size() < 1 + padded_tail) return false;
  const std::span<const std::uint8_t> modes = stream.last(channels);
  if (!std::all_of(modes.begin(), modes.end(), is_channel_mode)) return false;

  constexpr std::size_t max_channels = 256 / channel_bytes;
  std::uint32_t previous[max_channels];
  std::memcpy(previous, modes.data() - stride, stride);
  Reader reader(stream.subspan(1, stream.size() - 1 - padded_tail));
  const std::size_t block_size = std::min(8192 / stride / group_size * group_size, largest_block);
  for (std::size_t first = 0; first < total && !reader.overran(); first += block_size) {
    const std::size_t count = std::min(block_size, total - first);
    std::uint8_t controls[max_channels];
    reader.take(controls, channels);
    for (std::size_t channel = 0; channel < channels; ++channel) {
      Plane planes[channel_bytes];
      for (std::size_t byte = 0; byte < channel_bytes; ++byte) {
        read_plane(reader, two_bits_at(&controls[channel], byte), count, planes[byte]);
      }
      for (std::size_t i = 0; i < count; ++i) {
        const std::array deltas{planes[0][i], planes[1][i], planes[2][i], planes[3][i]};
        std::uint32_t& value = previous[channel];
        value = apply_deltas(modes[channel], value, std::bit_cast<std::uint32_t>(deltas));
        std::memcpy(&elements[(first + i) * stride + channel * channel_bytes], &value,
                    channel_bytes);
      }
    }
  }
  return reader.at_end();
}

}  // namespace shadecast::gltf
