#pragma once

#include <string_view>

#include "asset/asset.h"

namespace shadecast {

/// Makes an imported asset fit to draw, and notes what that took in `asset.repairs`. Afterwards all
/// values are finite, every vertex is in use and has a unit normal, and every point has a radius.
/// Meshes with a normal map and UVs have tangents. Throws if nothing is left.
void repair(Asset& asset, std::string_view name, const Limits& limits = {});

}  // namespace shadecast
