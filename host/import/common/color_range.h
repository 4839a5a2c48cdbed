#pragma once

#include <glm/glm.hpp>
#include <span>

namespace shadecast {

/// Brings red, green and blue to 0..1 where the file does not say whether they go up to 1, 255 or
/// 65,535. Takes the least range, from `min_white` up, that all but a few values fit.
void normalize_colors(std::span<glm::vec4> colors, float min_white = 1);

}  // namespace shadecast
