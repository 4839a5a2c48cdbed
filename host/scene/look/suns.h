#pragma once

#include "image/image.h"
#include "kernel/light/lamp.h"

namespace shadecast {

/// Takes up to five small, bright sources out of a panorama, and returns them as directional lamps
/// with the same light. Their shadows are too sharp to be read between surfels.
std::vector<Light> take_suns(HdrImage& panorama);

}  // namespace shadecast
