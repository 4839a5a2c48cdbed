#pragma once

#include "import/common/source.h"

namespace shadecast {

/// Stanford PLY in any encoding: polygons, strips, or points alone.
void import_ply(Source& source);

}  // namespace shadecast
