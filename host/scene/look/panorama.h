#pragma once

#include "image/image.h"
#include "scene/scene_data.h"

namespace shadecast {

/// Blurs an equirectangular image by the GGX lobe of each roughness, taking the view along the
/// normal (Karis 2013, "Real Shading in Unreal Engine 4").
PanoramaImage blur_panorama(const HdrImage& image);

}  // namespace shadecast
