#pragma once

#include <span>

#include "io/limits.h"
#include "scene/scene.h"

namespace shadecast {

// Every object has its asset. Parts are numbered by object, then by instance.

/// With the spheres' radii.
Bounds bounds_of(const ObjectDescription& object, Measure measure);

/// Places the objects in render space. `linear` decodes sRGB vertex colours, and `flatten`
/// makes no instances.
Shapes build_shapes(std::span<const ObjectDescription> objects, bool linear, bool flatten,
                    const Limits& limits, std::string_view name);

}  // namespace shadecast
