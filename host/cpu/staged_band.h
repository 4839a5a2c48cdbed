#pragma once

#include "cpu/band.h"

namespace shadecast {

/// Whether no light of the picture needs a ray, but for that through glass.
bool suits_stages(const Look& look, const SceneView& scene);

/// Draws what `draw_picture` does, but takes many pixels through each stage at once: their sites,
/// surfaces, maps and light. The arithmetic then runs in SIMD lanes.
void draw_staged(const Band& band, Features features);

}  // namespace shadecast
