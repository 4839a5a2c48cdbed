#pragma once

#include "import/common/source.h"

namespace shadecast {

/// A bump map means heights, but most exporters put normal maps in its place too. This tells by the
/// file's name or its pixels whether one of the asset's images is a normal map, and notes a repair
/// if it is not.
bool holds_normals(Source& source, int image);

}  // namespace shadecast
