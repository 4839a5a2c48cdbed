#pragma once

#include "kernel/scene/renderer.h"

namespace shadecast {

/// What the other back ends are checked against. It takes one sample at a time through the stages,
/// in plain loops. Every hit comes from Embree, and it has no rasteriser, queue or SIMD code.
std::unique_ptr<Renderer> make_reference_renderer();

}  // namespace shadecast
