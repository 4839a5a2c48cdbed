#pragma once

#include <optional>
#include <vector>

#include "import/common/source.h"

namespace shadecast {

/// One or more rows of equal length, which begin with a position.
using PointSample = std::vector<std::vector<double>>;

/// Where red is, with green and blue after it, among columns that may also hold normals and
/// intensities. A doubtful choice is noted as a repair.
std::optional<std::size_t> guess_color_column(Source& source, const PointSample& rows);

}  // namespace shadecast
