// The first, largest image of a DirectDraw Surface.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "image/block_compression.h"
#include "image/decoders.h"
#include "io/error.h"

namespace shadecast {
namespace {

struct BlockFormat {
  std::string_view names;  ///< Four characters each.
  std::uint32_t first_dxgi, last_dxgi;
  std::size_t bytes;
  TexelBlock (*decode)(const std::uint8_t*);
  bool has_alpha;
};

constexpr BlockFormat block_formats[] = {
    {"DXT1", 70, 72, 8, decode_bc1, true},          {"DXT2DXT3", 73, 75, 16, decode_bc2, true},
    {"DXT4DXT5", 76, 78, 16, decode_bc3, true},     {"ATI1BC4U", 79, 80, 8, decode_bc4, false},
    {"BC4S", 81, 81, 8, decode_signed_bc4, false},  {"ATI2BC5U", 82, 83, 16, decode_bc5, false},
    {"BC5S", 84, 84, 16, decode_signed_bc5, false}, {"", 97, 99, 16, decode_bc7, true}};

/// The bits of a pixel that hold red, green, blue and alpha.
using Masks = std::array<std::uint64_t, 4>;

struct PlainFormat {
  std::uint32_t first_dxgi, last_dxgi;
  std::size_t bytes;
  Masks masks;
};

constexpr Masks bgra{0xff0000, 0xff00, 0xff, 0xff000000}, bgrx{0xff0000, 0xff00, 0xff, 0};

/// A lone channel is grey, as in BC4.
constexpr PlainFormat plain_formats[] = {
    {11, 11, 8, {0xffff, 0xffff0000, 0xffffULL << 32, 0xffffULL << 48}},
    {23, 24, 4, {0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}},
    {27, 29, 4, {0xff, 0xff00, 0xff0000, 0xff000000}},
    {35, 35, 4, {0xffff, 0xffff0000, 0, 0}},
    {48, 49, 2, {0xff, 0xff00, 0, 0}},
    {56, 56, 2, {0xffff, 0xffff, 0xffff, 0}},
    {60, 61, 1, {0xff, 0xff, 0xff, 0}},
    {65, 65, 1, {0, 0, 0, 0xff}},
    {85, 85, 2, {0xf800, 0x7e0, 0x1f, 0}},
    {86, 86, 2, {0x7c00, 0x3e0, 0x1f, 0x8000}},
    {87, 87, 4, bgra},
    {88, 88, 4, bgrx},
    {90, 91, 4, bgra},
    {92, 93, 4, bgrx},
    {115, 115, 2, {0xf00, 0xf0, 0xf, 0xf000}}};

struct Layout {
  std::size_t width = 0, height = 0;
  const BlockFormat* blocks = nullptr;
  std::size_t pixel_bytes = 0;  ///< This and the masks are for a format without blocks.
  Masks masks{};
  bool is_premultiplied = false;
  std::string_view data;
};

std::uint64_t word_at(std::string_view bytes, std::size_t offset, std::size_t size = 4) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes.data() + offset, size);
  return word;
}

void choose_dxgi_format(std::uint32_t number, Layout& layout) {
  for (const BlockFormat& format : block_formats) {
    if (number >= format.first_dxgi && number <= format.last_dxgi) layout.blocks = &format;
  }
  for (const PlainFormat& format : plain_formats) {
    if (number < format.first_dxgi || number > format.last_dxgi) continue;
    layout.pixel_bytes = format.bytes;
    layout.masks = format.masks;
  }
}

Layout read_layout(std::string_view bytes, std::string_view name) {
  constexpr std::size_t header_bytes = 128, extension_bytes = 20;
  constexpr std::uint32_t has_alpha = 3, has_name = 4, has_rgb = 0x40, has_grey = 0x20000;
  const bool is_extended = bytes.size() >= header_bytes && bytes.substr(84, 4) == "DX10";
  const std::size_t start = header_bytes + (is_extended ? extension_bytes : 0);
  if (bytes.size() < start) throw Error("{}: the DDS image is truncated", name);

  Layout layout{
      .width = word_at(bytes, 16), .height = word_at(bytes, 12), .data = bytes.substr(start)};
  const std::uint32_t flags = word_at(bytes, 80), depth = word_at(bytes, 88);
  if (is_extended) {
    choose_dxgi_format(word_at(bytes, header_bytes), layout);
    constexpr std::uint64_t premultiplied_mode = 2;
    layout.is_premultiplied = (word_at(bytes, header_bytes + 16) & 7) == premultiplied_mode;
  } else if ((flags & has_name) != 0) {
    for (const BlockFormat& format : block_formats) {
      if (format.names.find(bytes.substr(84, 4)) % 4 == 0) layout.blocks = &format;
    }
    layout.is_premultiplied = bytes.substr(84, 4) == "DXT2" || bytes.substr(84, 4) == "DXT4";
    // Direct3D 9's number for four channels of 16 bits.
    if (word_at(bytes, 84) == 36) choose_dxgi_format(11, layout);
  } else if ((flags & (has_rgb | has_grey | has_alpha)) != 0 && depth % 8 == 0 && depth <= 32) {
    layout.pixel_bytes = depth / 8;
    for (std::size_t i = 0; i < 4; ++i) layout.masks[i] = word_at(bytes, 92 + 4 * i);
    if ((flags & has_grey) != 0) {
      // Some writers give a grey's masks for a wider pixel.
      const std::uint32_t grey = depth == 16 && (flags & has_alpha) == 0 ? 0xffff : 0xff;
      layout.masks = {grey, grey, grey, 0xff00};
    }
    if (layout.masks[1] == 0 && layout.masks[2] == 0)
      layout.masks[1] = layout.masks[2] = layout.masks[0];
    if ((flags & has_alpha) == 0) layout.masks[3] = 0;
  }
  if (layout.blocks == nullptr && layout.pixel_bytes == 0) {
    throw Error(
        "{}: this DDS image is neither BC1 to BC5, BC7 nor plain whole numbers; convert it to PNG",
        name);
  }
  const double needed =
      layout.blocks != nullptr
          ? std::ceil(layout.width / 4.0) * std::ceil(layout.height / 4.0) * layout.blocks->bytes
          : 1.0 * layout.width * layout.height * layout.pixel_bytes;
  if (needed > layout.data.size() || std::max(layout.width, layout.height) > INT32_MAX) {
    throw Error("{}: the DDS image is truncated", name);
  }
  return layout;
}

ImageHeader read_header(std::string_view bytes, std::string_view name) {
  const Layout layout = read_layout(bytes, name);
  return {static_cast<int>(layout.width), static_cast<int>(layout.height),
          layout.blocks != nullptr ? layout.blocks->has_alpha : layout.masks[3] != 0};
}

void read_blocks(const Layout& layout, Image& image) {
  const auto* block = reinterpret_cast<const std::uint8_t*>(layout.data.data());
  for (int top = 0; top < image.height; top += 4) {
    for (int left = 0; left < image.width; left += 4, block += layout.blocks->bytes) {
      const TexelBlock texels = layout.blocks->decode(block);
      for (int i = 0; i < 16; ++i) {
        const int x = left + i % 4, y = top + i / 4;
        if (x < image.width && y < image.height) image.at(x, y) = texels[i];
      }
    }
  }
}

void read_plain(const Layout& layout, Image& image) {
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    const std::uint64_t pixel = word_at(layout.data, i * layout.pixel_bytes, layout.pixel_bytes);
    const auto channel = [&](int index, int absent) {
      const std::uint64_t mask = layout.masks[index];
      return static_cast<std::uint8_t>(mask == 0 ? absent
                                                 : std::lround(255.0 * (pixel & mask) / mask));
    };
    image.pixels[i] = {channel(0, 0), channel(1, 0), channel(2, 0), channel(3, 255)};
  }
}

void read_pixels(std::string_view bytes, std::string_view name, Image& image) {
  const Layout layout = read_layout(bytes, name);
  layout.blocks != nullptr ? read_blocks(layout, image) : read_plain(layout, image);
  if (!layout.is_premultiplied) return;
  for (Rgba8& texel : image.pixels) {
    for (std::uint8_t* channel : {&texel.r, &texel.g, &texel.b}) {
      if (texel.a > 0) *channel = std::min((*channel * 255 + texel.a / 2) / texel.a, 255);
    }
  }
}

}  // namespace

const Decoder dds_decoder{read_header, read_pixels};

}  // namespace shadecast
