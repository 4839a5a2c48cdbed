#pragma once

#include <string_view>

#include "image/decode.h"

namespace shadecast {

/// One library's way to read 8-bit images. Both functions throw an Error that starts with `name`.
struct Decoder {
  ImageHeader (*read_header)(std::string_view bytes, std::string_view name);
  /// `image` has the size that `read_header` gave.
  void (*read_pixels)(std::string_view bytes, std::string_view name, Image& image);
};

extern const Decoder png_decoder;
extern const Decoder jpeg_decoder;
extern const Decoder webp_decoder;
extern const Decoder tiff_decoder;
extern const Decoder dds_decoder;
extern const Decoder stb_decoder;

}  // namespace shadecast
