#pragma once

#include <span>
#include <string>
#include <string_view>

#include "image/image.h"

// Each function returns a file's bytes. Pixels run in rows from the top. Any may run on many
// threads at once.

namespace shadecast {

struct ImageSize {
  int width;
  int height;

  std::size_t columns() const { return width; }
  std::size_t rows() const { return height; }
  std::size_t count() const { return columns() * rows(); }
};

enum class PngLayout : std::uint8_t { rgba8, grey16, rgba16 };
enum class Effort : std::uint8_t { fast, small };

/// All of a PNG file that comes before its pixels, with one text entry if `key` is given.
std::string png_head(ImageSize size, PngLayout layout, std::string_view key = {},
                     std::string_view text = {});

/// 16-bit pixels are big-endian.
std::string encode_png(std::string head, ImageSize size, PngLayout layout, const void* pixels,
                       Effort effort);
std::string encode_png(const Image& image);

/// JPEG has no alpha, so the picture is laid over white.
std::string encode_jpeg(ImageSize size, const Rgba8* pixels);

/// One float channel for each letter of `channels`, which is its name. If a pixel has fewer values,
/// the further channels repeat its last.
std::string encode_exr(ImageSize size, const float* values, std::size_t values_per_pixel,
                       std::string_view channels);

/// `type` is NumPy's, such as "<f4".
std::string encode_npy(std::string_view type, std::initializer_list<std::size_t> shape,
                       std::span<const std::byte> values);

/// A ZIP archive of .npy files, each with its array's name. Together they are under 4 GiB.
std::string encode_npz(std::span<const std::pair<std::string, std::string>> arrays);

/// A PNG file with a UTF-8 text entry before its pixels.
std::string with_png_text(std::string_view png, std::string_view key, std::string_view text);

}  // namespace shadecast
