#pragma once

#include "asset/asset.h"
#include "io/limits.h"
#include "shadecast/scene.h"

namespace shadecast {

/// Checks and copies the caller's arrays. The asset is not repaired yet.
Asset asset_from_shapes(std::span<const v1::Shape> shapes, const Limits& limits);

}  // namespace shadecast
