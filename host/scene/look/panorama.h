#pragma once

#include "image/image.h"
#include "kernel/scene/scene_data.h"

namespace shadecast {

/// Blurs an equirectangular image by the GGX lobe of each roughness, taking the view along the
/// normal (Karis 2013, "Real Shading in Unreal Engine 4"). Adds what the integrator needs besides.
PanoramaImage prepare_panorama(const HdrImage& image, Integrator integrator, bool is_visible);

}  // namespace shadecast
