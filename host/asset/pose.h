#pragma once

#include "asset/asset.h"

namespace shadecast {

/// Morphs and then skins each mesh by its rig. This comes between importing and repairing.
void pose(Asset& asset);

/// The same for a copy of an asset that has an animation. A null clip gives the default pose. With
/// `next_seconds`, the copy also says where everything is then.
Asset posed(const Asset& asset, const Clip* clip, double seconds,
            std::optional<double> next_seconds = {});

}  // namespace shadecast
