#pragma once

#include <glm/glm.hpp>
#include <span>
#include <vector>

namespace shadecast {

/// Appends triangles that cover a counter-clockwise outline of finite points (Meisters 1975,
/// "Polygons have ears"). The outline may touch itself. Returns false if it crosses itself or
/// would take more than linear time; what is left of it is then a fan.
bool clip_ears(std::span<const glm::dvec2> outline, std::vector<glm::uvec3>& triangles);

}  // namespace shadecast
