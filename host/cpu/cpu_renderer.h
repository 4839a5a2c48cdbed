#pragma once

#include "kernel/scene/renderer.h"

namespace shadecast {

enum class CpuMethod : std::uint8_t {
  fastest,  ///< Hits in object order and shading in SIMD lanes, where those pay.
  /// Every hit by Embree, which shares no code with our own searches, and a pixel at a time.
  reference,
};

/// Draws on all cores. The shading is the code that the GPU runs, and Embree traces its rays.
std::unique_ptr<Renderer> make_cpu_renderer(CpuMethod method = CpuMethod::fastest);

}  // namespace shadecast
