#pragma once

#include <span>

#include "raster/hit_lists.h"
#include "reference/short_box.h"

namespace shadecast {

/// `Coverer::cover_sphere` for many spheres, with their samples tested side by side.
void cover_spheres(const ObjectsView& objects, const Camera& camera, const SamplePattern& pattern,
                   const HitLists& lists, std::span<const BoxedPrimitive> spheres);

}  // namespace shadecast
