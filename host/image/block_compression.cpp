#include "image/block_compression.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <glm/glm.hpp>

namespace shadecast {
namespace {

/// Takes fields from a block, the lowest bits first.
class Bits {
 public:
  Bits(const std::uint8_t* block, std::size_t size) { std::memcpy(&rest_, block, size); }

  int take(int count) {
    const auto field = static_cast<int>(rest_ & ((1U << count) - 1));
    rest_ >>= count;
    return field;
  }

 private:
  __uint128_t rest_ = 0;
};

/// To eight bits, by repeating the top ones.
int widened(int value, int bits) { return value << (8 - bits) | value >> (2 * bits - 8); }

Rgba8 to_texel(glm::u8vec4 c) { return {c.r, c.g, c.b, c.a}; }

/// With `may_cut_out`, ends in rising order mean three colours and a clear one.
TexelBlock decode_colors(const std::uint8_t* block, bool may_cut_out) {
  Bits bits(block, 8);
  const int first = bits.take(16), second = bits.take(16);
  const auto color = [](int c) {
    return glm::ivec4(widened(c >> 11, 5), widened(c >> 5 & 63, 6), widened(c & 31, 5), 255);
  };
  const glm::ivec4 a = color(first), b = color(second);
  const bool cuts = may_cut_out && first <= second;
  const glm::ivec4 palette[] = {a, b, cuts ? (a + b) / 2 : (2 * a + b) / 3,
                                cuts ? glm::ivec4(0) : (a + 2 * b) / 3};
  TexelBlock texels;
  for (Rgba8& texel : texels) texel = to_texel(palette[bits.take(2)]);
  return texels;
}

void decode_channel(const std::uint8_t* block, std::uint8_t Rgba8::*channel, TexelBlock& texels) {
  Bits bits(block, 8);
  const int a = bits.take(8), b = bits.take(8), steps = a > b ? 7 : 5;
  int palette[8] = {a, b, 0, 0, 0, 0, 0, 255};
  for (int i = 1; i < steps; ++i) palette[i + 1] = ((steps - i) * a + i * b) / steps;
  for (Rgba8& texel : texels) texel.*channel = static_cast<std::uint8_t>(palette[bits.take(3)]);
}

/// Adding 128 to both ends of each channel keeps their order, and so the palette's form.
template <std::size_t size>
std::array<std::uint8_t, size> with_unsigned_ends(const std::uint8_t* block) {
  std::array<std::uint8_t, size> bytes{};
  for (std::size_t i = 0; i < size; ++i) bytes[i] = i % 8 < 2 ? block[i] ^ 0x80 : block[i];
  return bytes;
}

/// The widths of a BC7 block's fields.
struct Bc7Mode {
  int subsets, partition, rotation, index_choice, color, alpha;
  int end_parity, subset_parity;  ///< A further lowest bit, for all channels of one end or of two.
  int index, second_index;
};

constexpr Bc7Mode bc7_modes[] = {{3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
                                 {3, 6, 0, 0, 5, 0, 0, 0, 2, 0}, {2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
                                 {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
                                 {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0}};

// The format's partitions: each texel's subset, in one bit or in two.
constexpr std::uint16_t two_subsets[64] = {
    0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80,
    0xe800, 0xffe8, 0xff00, 0xfff0, 0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310,
    0x3100, 0x8cce, 0x088c, 0x3110, 0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c, 0xaaaa,
    0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696, 0xa55a, 0x73ce, 0x13c8, 0x324c, 0x3bdc,
    0x6996, 0xc33c, 0x9966, 0x0660, 0x0272, 0x04e4, 0x4e40, 0x2720, 0xc936, 0x936c, 0x39c6,
    0x639c, 0x9336, 0x9cc6, 0x817e, 0xe718, 0xccf0, 0x0fcc, 0x7744, 0xee22};
constexpr std::uint32_t three_subsets[64] = {
    0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
    0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
    0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
    0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
    0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
    0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
    0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
    0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254};
// The texels, besides the first, whose indices lack their top bit. Three subsets have one in each
// hexadecimal digit.
constexpr std::uint8_t anchors_of_two[64] = {
    15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2,  8, 2, 2, 8,
    8,  15, 2,  8,  2,  2,  8,  8,  2,  2,  15, 15, 6,  8,  2,  8,  15, 15, 2, 8, 2, 2,
    2,  15, 15, 6,  6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2, 15};
constexpr std::uint8_t anchors_of_three[64] = {
    0x3f, 0x38, 0x8f, 0x3f, 0x8f, 0x3f, 0x3f, 0x8f, 0x8f, 0x8f, 0x6f, 0x6f, 0x6f, 0x5f, 0x3f, 0x38,
    0x3f, 0x38, 0x8f, 0x3f, 0x3f, 0x38, 0x6f, 0x8a, 0x35, 0x8f, 0x68, 0x6a, 0x8f, 0x5f, 0xaf, 0x8f,
    0x8f, 0x3f, 0x3f, 0x5a, 0x6a, 0x8a, 0x89, 0xaf, 0x6f, 0x3f, 0x8f, 0x5f, 0x3f, 0x6f, 0x6f, 0x8f,
    0x3f, 0x3f, 0x5f, 0x5f, 0x5f, 0x8f, 0x5f, 0xaf, 0x5f, 0xaf, 0x8f, 0xdf, 0x3f, 0xcf, 0x3f, 0x38};

std::array<glm::ivec4, 6> read_bc7_ends(const Bc7Mode& mode, Bits& bits) {
  std::array<glm::ivec4, 6> ends{};
  const int count = 2 * mode.subsets, parity_bits = mode.end_parity + mode.subset_parity;
  const glm::ivec4 widths(mode.color, mode.color, mode.color, mode.alpha);
  for (int channel = 0; channel < 4; ++channel) {
    for (int i = 0; i < count; ++i) ends[i][channel] = bits.take(widths[channel]);
  }
  for (int i = 0, parity = 0; i < count; ++i) {
    if (mode.end_parity == 1 || i % 2 == 0) parity = bits.take(parity_bits);
    for (int channel = 0; channel < 4; ++channel) {
      int& value = ends[i][channel];
      value = widths[channel] == 0
                  ? 255
                  : widened(value << parity_bits | parity, widths[channel] + parity_bits);
    }
  }
  return ends;
}

/// Of the second end, in 64ths.
std::array<int, 16> read_bc7_weights(int width, unsigned anchors, Bits& bits) {
  std::array<int, 16> weights{};
  const int most = (1 << width) - 1;
  for (int i = 0; i < 16; ++i) {
    weights[i] = (64 * bits.take(width - static_cast<int>(anchors >> i & 1)) + most / 2) / most;
  }
  return weights;
}

}  // namespace

TexelBlock decode_bc1(const std::uint8_t* block) { return decode_colors(block, true); }

TexelBlock decode_bc2(const std::uint8_t* block) {
  TexelBlock texels = decode_colors(block + 8, false);
  Bits bits(block, 8);
  for (Rgba8& texel : texels) texel.a = static_cast<std::uint8_t>(widened(bits.take(4), 4));
  return texels;
}

TexelBlock decode_bc3(const std::uint8_t* block) {
  TexelBlock texels = decode_colors(block + 8, false);
  decode_channel(block, &Rgba8::a, texels);
  return texels;
}

TexelBlock decode_bc4(const std::uint8_t* block) {
  TexelBlock texels{};
  decode_channel(block, &Rgba8::r, texels);
  for (Rgba8& texel : texels) texel = {texel.r, texel.r, texel.r, 255};
  return texels;
}

TexelBlock decode_bc5(const std::uint8_t* block) {
  TexelBlock texels{};
  decode_channel(block, &Rgba8::r, texels);
  decode_channel(block + 8, &Rgba8::g, texels);
  for (Rgba8& texel : texels) {
    const glm::vec2 across = glm::vec2(texel.r, texel.g) / 127.5f - 1.0f;
    const float out = std::sqrt(std::max(1.0f - glm::dot(across, across), 0.0f));
    texel.b = static_cast<std::uint8_t>(128.0f + 127.5f * out);
    texel.a = 255;
  }
  return texels;
}

TexelBlock decode_signed_bc4(const std::uint8_t* block) {
  return decode_bc4(with_unsigned_ends<8>(block).data());
}

TexelBlock decode_signed_bc5(const std::uint8_t* block) {
  return decode_bc5(with_unsigned_ends<16>(block).data());
}

TexelBlock decode_bc7(const std::uint8_t* block) {
  TexelBlock texels{};
  if (block[0] == 0) return texels;  // Reserved.
  const int number = std::countr_zero(block[0]);
  const Bc7Mode& mode = bc7_modes[number];
  Bits bits(block, 16);
  bits.take(number + 1);
  const int partition = bits.take(mode.partition), rotation = bits.take(mode.rotation);
  const bool swaps_indices = bits.take(mode.index_choice) == 1;
  const std::array<glm::ivec4, 6> ends = read_bc7_ends(mode, bits);

  unsigned anchors = 1;
  if (mode.subsets == 2) anchors |= 1U << anchors_of_two[partition];
  if (mode.subsets == 3)
    anchors |= 1U << (anchors_of_three[partition] >> 4) | 1U << (anchors_of_three[partition] & 15);
  std::array<int, 16> of_color = read_bc7_weights(mode.index, anchors, bits), of_alpha = of_color;
  if (mode.second_index > 0) of_alpha = read_bc7_weights(mode.second_index, anchors, bits);
  if (swaps_indices) std::swap(of_color, of_alpha);

  for (int i = 0; i < 16; ++i) {
    const std::size_t subset = mode.subsets == 1   ? 0
                               : mode.subsets == 2 ? two_subsets[partition] >> i & 1
                                                   : three_subsets[partition] >> 2 * i & 3;
    const glm::ivec4 weight(glm::ivec3(of_color[i]), of_alpha[i]);
    glm::ivec4 color = ((64 - weight) * ends[2 * subset] + weight * ends[2 * subset + 1] + 32) / 64;
    if (rotation > 0) std::swap(color.a, color[rotation - 1]);
    texels[i] = to_texel(color);
  }
  return texels;
}

}  // namespace shadecast
