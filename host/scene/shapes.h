#pragma once

#include <span>

#include "io/limits.h"
#include "scene/scene.h"

namespace shadecast {

// Every object has its asset. Parts are numbered by object, then by instance.

/// With the spheres' radii, and with all of its frames.
Bounds bounds_of(const ObjectDescription& object, Measure measure);

/// Widens `travel` to hold the object's asset as it is now.
void add_frame(ObjectDescription object, Travel& travel);

/// Places the objects in render space. `linear` decodes sRGB vertex colours, and `flatten`
/// makes no instances.
Shapes build_shapes(std::span<const ObjectDescription> objects, bool linear, bool flatten,
                    const Limits& limits, std::string_view name);

}  // namespace shadecast
