#pragma once

#include "kernel/scene/renderer.h"

namespace shadecast {

/// Draws on all cores: a SIMD rasteriser, the GPU's stages in batches, and Embree for their rays.
std::unique_ptr<Renderer> make_cpu_renderer();

}  // namespace shadecast
