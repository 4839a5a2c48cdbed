#pragma once

#include <string_view>

#include "image/image.h"
#include "io/limits.h"

namespace shadecast {

struct ImageHeader {
  int width = 0;
  int height = 0;
  bool has_alpha = false;
  bool is_linear = false;  ///< The file holds light, which decoding encodes as sRGB.
};

// The format is told from the bytes. `name` starts the message of the Error that a damaged or
// unsupported file throws. All three may run on many threads at once.

/// Reads no pixels.
ImageHeader read_image_header(std::string_view bytes, std::string_view name);

/// PNG, JPEG, WebP, TIFF, DDS, OpenEXR, BMP, TGA, GIF, PSD or PNM. Gamma and colour profiles are
/// ignored.
Image decode_image(std::string_view bytes, std::string_view name, const Limit& pixels);

/// Radiance HDR or OpenEXR. Negative and non-finite values become 0.
HdrImage decode_hdr_image(std::string_view bytes, std::string_view name, const Limit& pixels);

}  // namespace shadecast
