#pragma once

#include <span>

#include "cpu/short_box.h"
#include "kernel/raster/visibility_buffer.h"

namespace shadecast {

/// `Rasteriser::cover_sphere` for many spheres, with their samples tested side by side.
void cover_spheres(const ObjectsView& objects, const Camera& camera, const SamplePattern& pattern,
                   const VisibilityBuffer& visibility, std::span<const BoxedPrimitive> spheres);

}  // namespace shadecast
