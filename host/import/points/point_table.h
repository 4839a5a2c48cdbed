#pragma once

#include "import/common/source.h"

namespace shadecast {

/// Reads a point cloud with one point a line, between blanks, commas or semicolons. A header may
/// name the columns. Otherwise the first three are the position, and colours are told by their
/// values.
void read_point_table(Source& source);

}  // namespace shadecast
