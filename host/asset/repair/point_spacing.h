#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <vector>

#include "asset/bounds.h"

namespace shadecast {

/// A radius at which neighbouring points just merge, yet show at ordinary image sizes.
double radius_from_spacing(const std::vector<glm::dvec3>& points,
                           const std::optional<Bounds>& core);

}  // namespace shadecast
