#pragma once

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

namespace shadecast {

/// A box in scene units.
struct Bounds {
  glm::dvec3 low{HUGE_VAL};
  glm::dvec3 high{-HUGE_VAL};

  void add(const Bounds& other) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }
  void add(glm::dvec3 center, double radius = 0.0) {
    add(Bounds{center - radius, center + radius});
  }

  glm::dvec3 center() const { return 0.5 * (low + high); }
  glm::dvec3 size() const { return high - low; }
  double longest_side() const { return std::max({size().x, size().y, size().z}); }
  glm::dvec3 corner(int index) const {
    return {index & 1 ? high.x : low.x, index & 2 ? high.y : low.y, index & 4 ? high.z : low.z};
  }
};

}  // namespace shadecast
