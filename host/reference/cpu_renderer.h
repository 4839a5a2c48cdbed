#pragma once

#include "scene/renderer.h"

namespace shadecast {

/// Embree finds the hits, on all cores. The shading is the code that the GPU runs.
std::unique_ptr<Renderer> make_cpu_renderer();

}  // namespace shadecast
