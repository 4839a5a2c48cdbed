#pragma once

#include "asset/asset.h"

// What should decide an asset's framing and scale. The rest is still drawn.

namespace shadecast {

/// Gives a cloud a `core` if a few of its points lie far from all the others. Returns how many do.
std::size_t set_aside_stray_points(Mesh& cloud);

/// Gives a `core` to meshes that cannot be seen, and to wide ones, flat or simple, that are mostly
/// clear, such as the plane under a product that holds its shadow.
void set_aside_clear_surfaces(Asset& asset, const Limits& limits);

}  // namespace shadecast
