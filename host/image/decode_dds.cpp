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
  std::string_view names;    ///< Four characters each.
  std::uint32_t first_dxgi;  ///< Its typeless number. The normalised one follows.
  bool has_srgb_twin;        ///< After that.
  std::size_t bytes;
  TexelBlock (*decode)(const std::uint8_t*);
  bool has_alpha;
};

constexpr BlockFormat block_formats[] = {
    {"DXT1", 70, true, 8, decode_bc1, true},        {"DXT3", 73, true, 16, decode_bc2, true},
    {"DXT5", 76, true, 16, decode_bc3, true},       {"ATI1BC4U", 79, false, 8, decode_bc4, false},
    {"ATI2BC5U", 82, false, 16, decode_bc5, false}, {"", 97, true, 16, decode_bc7, true}};

struct Layout {
  std::size_t width = 0, height = 0;
  const BlockFormat* blocks = nullptr;
  /// Without blocks: the size of a pixel, and its bits for red, green, blue and alpha.
  std::size_t pixel_bytes = 0;
  std::array<std::uint32_t, 4> masks{};
  std::string_view data;
};

std::uint32_t word_at(std::string_view bytes, std::size_t offset, std::size_t size = 4) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data() + offset, size);
  return word;
}

void choose_dxgi_format(std::uint32_t number, Layout& layout) {
  for (const BlockFormat& format : block_formats) {
    if (number - format.first_dxgi < (format.has_srgb_twin ? 3U : 2U)) layout.blocks = &format;
  }
  if (number >= 27 && number <= 29) layout.masks = {0xff, 0xff00, 0xff0000, 0xff000000};
  if (number == 87 || number == 90 || number == 91)
    layout.masks = {0xff0000, 0xff00, 0xff, 0xff000000};
  if (number == 88 || number == 92 || number == 93) layout.masks = {0xff0000, 0xff00, 0xff, 0};
  if (layout.masks[0] != 0) layout.pixel_bytes = 4;
}

Layout read_layout(std::string_view bytes, std::string_view name) {
  constexpr std::size_t header_bytes = 128, extension_bytes = 20;
  constexpr std::uint32_t has_alpha = 1, has_name = 4, has_rgb = 0x40, has_grey = 0x20000;
  const bool is_extended = bytes.size() >= header_bytes && bytes.substr(84, 4) == "DX10";
  const std::size_t start = header_bytes + (is_extended ? extension_bytes : 0);
  if (bytes.size() < start) throw Error("{}: the DDS image is truncated", name);

  Layout layout{
      .width = word_at(bytes, 16), .height = word_at(bytes, 12), .data = bytes.substr(start)};
  const std::uint32_t flags = word_at(bytes, 80), depth = word_at(bytes, 88);
  if (is_extended) {
    choose_dxgi_format(word_at(bytes, header_bytes), layout);
  } else if ((flags & has_name) != 0) {
    for (const BlockFormat& format : block_formats) {
      if (format.names.find(bytes.substr(84, 4)) % 4 == 0) layout.blocks = &format;
    }
  } else if ((flags & (has_rgb | has_grey)) != 0 && depth % 8 == 0 && depth <= 32) {
    layout.pixel_bytes = depth / 8;
    for (std::size_t i = 0; i < 4; ++i) layout.masks[i] = word_at(bytes, 92 + 4 * i);
    if ((flags & has_grey) != 0) {
      // Some writers give a grey's masks for a wider pixel.
      const std::uint32_t grey = depth == 16 && (flags & has_alpha) == 0 ? 0xffff : 0xff;
      layout.masks = {grey, grey, grey, 0xff00};
    }
    if ((flags & has_alpha) == 0) layout.masks[3] = 0;
  }
  if (layout.blocks == nullptr && layout.pixel_bytes == 0) {
    throw Error("{}: this DDS image is neither BC1 to BC5, BC7 nor plain colour; convert it to PNG",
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

void read_pixels(std::string_view bytes, std::string_view name, Image& image) {
  const Layout layout = read_layout(bytes, name);
  if (layout.blocks != nullptr) return read_blocks(layout, image);
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    const std::uint64_t pixel = word_at(layout.data, i * layout.pixel_bytes, layout.pixel_bytes);
    const auto channel = [&](int index, int absent) {
      const std::uint64_t mask = layout.masks[index];
      return static_cast<std::uint8_t>(mask == 0 ? absent
                                                 : ((pixel & mask) * 255 + mask / 2) / mask);
    };
    image.pixels[i] = {channel(0, 0), channel(1, 0), channel(2, 0), channel(3, 255)};
  }
}

}  // namespace

const Decoder dds_decoder{read_header, read_pixels};

}  // namespace shadecast
