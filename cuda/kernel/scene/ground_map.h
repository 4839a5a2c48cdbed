#pragma once

#include "kernel/geometry/vectors.h"
#include "kernel/geometry/view.h"

namespace shadecast {

/// Where `baked` keeps the soft shadows on the ground: a square of texels over the whole plane.
/// They are evenly spaced under the subject, and ever wider apart beyond it.
struct GroundGrid {
  int size = 0;            ///< 0 if there is no map.
  glm::vec2 center{0.0f};  ///< X and Z.
  glm::vec2 half{1.0f};    ///< Of the even part, which takes half of each side's texels.

  HOST_DEVICE std::size_t texel_count() const { return std::size_t{1} * size * size; }

  HOST_DEVICE glm::vec2 position_of(std::uint32_t texel) const {
    const auto axis = [&](std::uint32_t index) {
      const float t = (4.0f * index + 2.0f) / size - 2.0f;
      return fabsf(t) < 1.0f ? t : copysignf(1.0f / (2.0f - fabsf(t)), t);
    };
    return center + half * glm::vec2(axis(texel % size), axis(texel / size));
  }

  /// The inverse, with texel centres at whole numbers.
  HOST_DEVICE glm::vec2 in_texels(glm::vec3 position) const {
    const auto axis = [&](float x) {
      const float t = fabsf(x) < 1.0f ? x : copysignf(2.0f - 1.0f / fabsf(x), x);
      return 0.25f * (t + 2.0f) * size - 0.5f;
    };
    return {axis((position.x - center.x) / half.x), axis((position.z - center.y) / half.y)};
  }
};

/// The light that is offered to a point of the ground, and the part that the scene takes away.
struct GroundLight {
  float offered = 0.0f;
  float taken = 0.0f;

  HOST_DEVICE void add(float light, float visibility) {
    offered += light;
    taken += light * (1.0f - visibility);
  }
};

struct GroundMap : GroundGrid {
  View<const GroundLight> texels;

  /// A quadratic B-spline, which also halves the texels' noise.
  HOST_DEVICE GroundLight at(glm::vec3 position) const {
    const glm::vec2 place = in_texels(position), middle = glm::floor(place + 0.5f);
    const auto weight = [](int step, float off) {
      return step == 0 ? 0.75f - off * off : 0.5f * (0.5f + step * off) * (0.5f + step * off);
    };
    GroundLight sum;
    NOT_UNROLLED
    for (int i = 0; i < 9; ++i) {
      const glm::ivec2 step(i % 3 - 1, i / 3 - 1);
      const glm::ivec2 index = glm::clamp(glm::ivec2(middle) + step, 0, size - 1);
      const GroundLight texel = texels[index.y * size + index.x];
      const float both = weight(step.x, place.x - middle.x) * weight(step.y, place.y - middle.y);
      sum.offered += both * texel.offered;
      sum.taken += both * texel.taken;
    }
    return sum;
  }
};

}  // namespace shadecast
