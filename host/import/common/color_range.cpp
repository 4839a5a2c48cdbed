#include "import/common/color_range.h"

#include <algorithm>
#include <cmath>

namespace shadecast {
namespace {

float white_of(std::span<const glm::vec4> colors, float min_white) {
  float largest = min_white;
  std::size_t lit = 0, up_to_1 = 0, up_to_255 = 0;
  bool has_fractions = false;
  for (const glm::vec4& color : colors) {
    for (const float value : {color.r, color.g, color.b}) {
      if (!std::isfinite(value) || value <= 0) continue;
      largest = std::max(largest, value);
      ++lit;
      up_to_1 += value <= 1 ? 1 : 0;
      up_to_255 += value <= 255 ? 1 : 0;
      has_fractions = has_fractions || value < 1;
    }
  }
  // Filtered or fitted colours overshoot their range a little, and stray ones by any amount.
  constexpr float overshoot = 2;
  const auto is_most = [&](std::size_t count) { return 4 * count >= 3 * lit; };
  if (largest <= overshoot || (min_white <= 1 && has_fractions && is_most(up_to_1))) return 1;
  return largest <= 255 * overshoot || is_most(up_to_255) ? 255 : 65535;
}

}  // namespace

void normalize_colors(std::span<glm::vec4> colors, float min_white) {
  const float white = white_of(colors, min_white);
  for (glm::vec4& color : colors) {
    for (int i = 0; i < 3; ++i) color[i] = color[i] > 0 ? std::min(color[i] / white, 1.0f) : 0.0f;
  }
}

}  // namespace shadecast
