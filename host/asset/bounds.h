#pragma once

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

namespace shadecast {

/// A box in scene units.
struct Bounds {
  glm::dvec3 low{HUGE_VAL};
  glm::dvec3 high{-HUGE_VAL};

  static Bounds everywhere() { return {glm::dvec3(-HUGE_VAL), glm::dvec3(HUGE_VAL)}; }

  void add(const Bounds& other) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }
  void add(glm::dvec3 center, double radius = 0.0) {
    add(Bounds{center - radius, center + radius});
  }

  bool is_empty() const { return !(low.x <= high.x); }
  /// Along the axis on which the point lies farthest outside. 0 or less inside.
  double distance_to(glm::dvec3 point) const {
    const glm::dvec3 outside = glm::max(low - point, point - high);
    return std::max({outside.x, outside.y, outside.z});
  }

  glm::dvec3 center() const { return 0.5 * (low + high); }
  glm::dvec3 size() const { return high - low; }
  double longest_side() const { return std::max({size().x, size().y, size().z}); }
  glm::dvec3 corner(int index) const {
    return {index & 1 ? high.x : low.x, index & 2 ? high.y : low.y, index & 4 ? high.z : low.z};
  }

  /// Around the corners, where the transform puts them.
  Bounds transformed(const glm::dmat4& transform) const {
    Bounds moved;
    for (int i = 0; i < 8 && !is_empty(); ++i)
      moved.add(glm::dvec3(transform * glm::dvec4(corner(i), 1.0)));
    return moved;
  }
};

}  // namespace shadecast
