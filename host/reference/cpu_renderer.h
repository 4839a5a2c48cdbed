#pragma once

#include "scene/renderer.h"

namespace shadecast {

/// How camera rays find their hits.
enum class CameraHits : std::uint8_t {
  fastest,  ///< In object order where that pays, as on a GPU.
  embree,   ///< Always by Embree, which shares no code with the GPU's search. For checking that.
};

/// Draws on all cores. The shading is the code that the GPU runs, and Embree traces its rays.
std::unique_ptr<Renderer> make_cpu_renderer(CameraHits hits = CameraHits::fastest);

}  // namespace shadecast
