#pragma once

#include "import/common/source.h"

namespace shadecast {

/// A table of points, or the first frame of a molecule in plain or extended XYZ.
void import_xyz(Source& source);

}  // namespace shadecast
