#include "image/encode.h"

#include <libdeflate.h>

#include <cstdlib>
#include <cstring>
#include <memory>

#include "io/error.h"

namespace shadecast {
namespace {

thread_local Effort current_effort = Effort::fast;

/// stb_image_write frees the result.
unsigned char* compress_for_stb(const unsigned char* data, int size, int* compressed_size, int) {
  using Compressor = std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)>;
  thread_local const Compressor fast(libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  const Compressor small(current_effort == Effort::small ? libdeflate_alloc_compressor(9) : nullptr,
                         libdeflate_free_compressor);
  libdeflate_compressor* compressor = current_effort == Effort::small ? small.get() : fast.get();
  if (compressor == nullptr) return nullptr;
  const std::size_t bound = libdeflate_zlib_compress_bound(compressor, size);
  auto* bytes = static_cast<unsigned char*>(std::malloc(bound));
  if (bytes == nullptr) return nullptr;
  *compressed_size =
      static_cast<int>(libdeflate_zlib_compress(compressor, data, size, bytes, bound));
  return bytes;
}

}  // namespace
}  // namespace shadecast

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS shadecast::compress_for_stb
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, size)
#include <stb/stb_image_write.h>

namespace shadecast {
namespace {

void append_big_endian(std::string& bytes, std::uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
}

void append_chunk(std::string& file, std::string_view type_and_data) {
  append_big_endian(file, type_and_data.size() - 4);
  file += type_and_data;
  append_big_endian(file, libdeflate_crc32(0, type_and_data.data(), type_and_data.size()));
}

void append_to_string(void* file, void* bytes, int size) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), size);
}

}  // namespace

std::string png_head(ImageSize size, PngLayout layout, std::string_view key,
                     std::string_view text) {
  std::string header = "IHDR";
  append_big_endian(header, size.width);
  append_big_endian(header, size.height);
  header += layout == PngLayout::rgba8 ? '\x08' : '\x10';  // Bits of a channel.
  header += layout == PngLayout::grey16 ? '\0' : '\x06';   // Grey, or RGBA.
  header.append(3, '\0');
  std::string head = "\x89PNG\r\n\x1a\n";
  append_chunk(head, header);
  if (!key.empty()) append_chunk(head, fmt::format("tEXt{}{}{}", key, '\0', text));
  return head;
}

std::string encode_png(std::string head, ImageSize size, PngLayout layout, const void* pixels,
                       Effort effort) {
  // Trying all five filters on each row takes three times as long, and gains little on renders.
  constexpr int up_filter = 2;
  [[maybe_unused]] static const int filter = stbi_write_force_png_filter = up_filter;
  current_effort = effort;
  // stb writes 8 bits alone, but filters two 8-bit channels just as one of 16 bits is filtered.
  // Only its head differs, and ours replaces that.
  const int columns = layout == PngLayout::rgba16 ? 2 * size.width : size.width;
  int length = 0;
  const std::unique_ptr<unsigned char, decltype(&std::free)> file(
      stbi_write_png_to_mem(static_cast<const unsigned char*>(pixels), 0, columns, size.height,
                            layout == PngLayout::grey16 ? 2 : 4, &length),
      std::free);
  if (!file) throw std::bad_alloc();
  constexpr int stb_head = 33;
  head.append(reinterpret_cast<const char*>(file.get()) + stb_head, length - stb_head);
  return head;
}

std::string encode_png(const Image& image) {
  const ImageSize size{image.width, image.height};
  return encode_png(png_head(size, PngLayout::rgba8), size, PngLayout::rgba8, image.pixels.data(),
                    Effort::fast);
}

std::string encode_jpeg(ImageSize size, const Rgba8* pixels) {
  if (size.width > UINT16_MAX || size.height > UINT16_MAX) {
    throw Error("a JPEG has at most 65535 pixels a side; write a PNG");
  }
  std::vector<Rgba8> flat(pixels, pixels + size.count());
  for (Rgba8& pixel : flat) {
    for (std::uint8_t* c : {&pixel.r, &pixel.g, &pixel.b})
      *c = 255 - ((255 - *c) * pixel.a + 127) / 255;
  }
  constexpr int quality = 95;  // Above 90, stb keeps colour at full resolution.
  std::string file;
  stbi_write_jpg_to_func(append_to_string, &file, size.width, size.height, 4, flat.data(), quality);
  return file;
}

std::string encode_npy(std::string_view type, std::initializer_list<std::size_t> shape,
                       std::span<const std::byte> values) {
  std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': (", type);
  for (const std::size_t side : shape) header += fmt::format("{}, ", side);
  header += ")}";
  // Version 1.0: ten bytes, then the header, padded so that the values start at a multiple of 64.
  header.resize((header.size() + 11 + 63) / 64 * 64 - 11, ' ');
  header += '\n';
  std::string file("\x93NUMPY\x01\0", 8);
  file += static_cast<char>(header.size() & 0xff);
  file += static_cast<char>(header.size() >> 8);
  file += header;
  file.append(reinterpret_cast<const char*>(values.data()), values.size());
  return file;
}

std::string encode_npz(std::span<const std::pair<std::string, std::string>> arrays) {
  const auto number = [](std::uint64_t value, std::size_t size) {
    return std::string(reinterpret_cast<const char*>(&value), size);
  };
  std::string file, directory;
  for (const auto& [array, bytes] : arrays) {
    const std::string name = array + ".npy";
    // Version 2.0, no flags, stored, on 1 January 1980 (ZIP's APPNOTE, 4.3.7 and 4.3.12).
    const std::string facts = number(20, 8) + number(0x21, 2) +
                              number(libdeflate_crc32(0, bytes.data(), bytes.size()), 4) +
                              number(bytes.size(), 4) + number(bytes.size(), 4) +
                              number(name.size(), 4);
    directory += fmt::format("PK\1\2{}{}{}{}{}", number(20, 2), facts, std::string(10, '\0'),
                             number(file.size(), 4), name);
    file.append("PK\3\4").append(facts).append(name).append(bytes);
  }
  const std::string count = number(arrays.size(), 2);
  file += fmt::format("{}PK\5\6{}{}{}{}{}", directory, number(0, 4), count, count,
                      number(directory.size(), 4), number(file.size(), 6));
  return file;
}

std::string with_png_text(std::string_view png, std::string_view key, std::string_view text) {
  constexpr std::size_t signature_and_header = 33;
  std::string file(png.substr(0, signature_and_header));
  // The zeros say that it is not compressed, and has no language.
  append_chunk(file, fmt::format("iTXt{}{}{}", key, std::string(5, '\0'), text));
  return file.append(png.substr(signature_and_header));
}

}  // namespace shadecast
