#pragma once

#include "kernel/scene/scene_data.h"

namespace shadecast {

/// Lists the primitives that paths aim at for their glow. Past a million there are none, and paths
/// find them by chance.
void list_emitters(const Geometry& geometry, Look& look);

}  // namespace shadecast
