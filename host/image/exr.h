#pragma once

#include <string_view>

#include "image/decode.h"

namespace shadecast {

inline bool is_exr(std::string_view bytes) { return bytes.starts_with("v/1\x01"); }

ImageHeader read_exr_header(std::string_view bytes, std::string_view name);

/// The data window of an OpenEXR file with R, G and B, or with one channel that is read as grey.
HdrImage decode_exr(std::string_view bytes, std::string_view name, const Limit& pixels);

/// The same as sRGB bytes, with straight alpha.
Image decode_exr_texture(std::string_view bytes, std::string_view name, const Limit& pixels);

}  // namespace shadecast
