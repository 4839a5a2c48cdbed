#pragma once

#include "kernel/geometry/ray.h"

namespace shadecast {

struct Box {
  glm::vec3 low{far_away};
  glm::vec3 high{-far_away};
};

HOST_DEVICE inline Box merged(const Box& a, const Box& b) {
  return {{min(a.low.x, b.low.x), min(a.low.y, b.low.y), min(a.low.z, b.low.z)},
          {max(a.high.x, b.high.x), max(a.high.y, b.high.y), max(a.high.z, b.high.z)}};
}

HOST_DEVICE inline Box merged(const Box& box, glm::vec3 point) {
  return merged(box, Box{point, point});
}

/// The box and triangle tests each misplace a point by a few units in the last place of the largest
/// coordinate involved, the box's or the ray origin's. Growing a box by 8 such units of both makes
/// the box test conservative.
inline constexpr float box_slack = 0x1p-20f;

HOST_DEVICE inline Box padded(const Box& box) {
  const float slack = box_slack * max(largest(absolute(box.low)), largest(absolute(box.high)));
  return {box.low - slack, box.high + slack};
}

/// A ray prepared for slab tests (Kay and Kajiya 1986) at one multiply-add for each plane.
class SlabRay {
 public:
  HOST_DEVICE explicit SlabRay(const Ray& ray)
      : inverse_(inverse(ray.direction.x), inverse(ray.direction.y), inverse(ray.direction.z)) {
    const float slack = box_slack * largest(absolute(ray.origin));
    low_offset_ = -(ray.origin + slack) * inverse_;
    high_offset_ = -(ray.origin - slack) * inverse_;
  }

  /// Whether the ray meets a padded box between `near` and `far`, and where it enters.
  HOST_DEVICE bool meets(const Box& box, float near, float far, float& entry) const {
    const glm::vec3 a = box.low * inverse_ + low_offset_;
    const glm::vec3 b = box.high * inverse_ + high_offset_;
    entry = max(max(min(a.x, b.x), min(a.y, b.y)), max(min(a.z, b.z), near));
    return entry <= min(min(max(a.x, b.x), max(a.y, b.y)), min(max(a.z, b.z), far));
  }

 private:
  /// Finite, so that no product is NaN.
  HOST_DEVICE static float inverse(float x) { return 1.0f / (fabsf(x) > 1e-18f ? x : 1e-18f); }

  glm::vec3 inverse_;
  glm::vec3 low_offset_;
  glm::vec3 high_offset_;
};

}  // namespace shadecast
