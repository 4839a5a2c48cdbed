#pragma once

#include "asset/asset.h"

namespace shadecast {

/// Morphs and then skins each mesh by its rig. This comes between importing and repairing.
void pose(Asset& asset);

}  // namespace shadecast
