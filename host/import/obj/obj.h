#pragma once

#include "import/common/source.h"

namespace shadecast {

/// Wavefront OBJ with its MTL libraries. Each object or group gives one part for each material.
void import_obj(Source& source);

}  // namespace shadecast
