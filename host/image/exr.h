#pragma once

#include <string_view>

#include "image/image.h"
#include "io/limits.h"

namespace shadecast {

/// The data window of an OpenEXR file with R, G and B, or with one channel that is read as grey.
HdrImage decode_exr(std::string_view bytes, std::string_view name, const Limit& pixels);

}  // namespace shadecast
