#pragma once

#include "kernel/geometry/ray.h"

namespace shadecast {

/// A rectangle as seen from the origin. It shines towards cross(across, up).
struct Rectangle {
  glm::vec3 center;
  glm::vec3 across;  ///< Half of each side.
  glm::vec3 up;

  HOST_DEVICE bool faces_origin() const { return glm::dot(glm::cross(across, up), center) < 0.0f; }

  /// How far a ray from the origin can go before it has passed all of the rectangle that it sees.
  HOST_DEVICE float plane_distance(glm::vec3 direction) const {
    const glm::vec3 normal = glm::cross(across, up);
    return min(glm::dot(normal, center) / min(glm::dot(normal, direction), -1e-30f),
               glm::length(center) + glm::length(across + up));
  }

  /// Where a ray from the origin meets its bright side, or 0.
  HOST_DEVICE float distance_along(glm::vec3 direction) const {
    const glm::vec3 normal = glm::cross(across, up);
    const float slope = glm::dot(normal, direction);
    const float distance = glm::dot(normal, center) / min(slope, -1e-30f);
    const glm::vec3 at = distance * direction - center;
    const float margin = min(glm::dot(across, across) - fabsf(glm::dot(at, across)),
                             glm::dot(up, up) - fabsf(glm::dot(at, up)));
    return min(margin, -slope) > 0.0f ? max(distance, 0.0f) : 0.0f;
  }

  /// The vector whose component along `axis` is the fraction of a cosine lobe around that axis
  /// which the rectangle covers (Lambert 1760). It has no branches, so that lanes stay together.
  HOST_DEVICE glm::vec3 form_factor(glm::vec3 axis) const {
    glm::vec3 sum(0.0f), rises(0.0f), sets(0.0f);
    // Each edge is clipped to the horizon, and one more closes the polygon along it.
    const auto add_edge = [&](glm::vec3 from, glm::vec3 to) {
      const float from_height = glm::dot(from, axis), to_height = glm::dot(to, axis);
      const float starts = from_height > 0.0f ? 1.0f : 0.0f, ends = to_height > 0.0f ? 1.0f : 0.0f;
      const glm::vec3 crossing = unit(to * fabsf(from_height) + from * fabsf(to_height));
      const glm::vec3 setting = starts * (1.0f - ends) * crossing;
      const glm::vec3 rising = ends * (1.0f - starts) * crossing;
      sum += edge(starts * from + rising, ends * to + setting);
      sets += setting;
      rises += rising;
    };
    const glm::vec3 a = unit(center - across - up), b = unit(center - across + up);
    const glm::vec3 c = unit(center + across + up), d = unit(center + across - up);
    add_edge(a, b);
    add_edge(b, c);
    add_edge(c, d);
    add_edge(d, a);
    const glm::vec3 polygon = (sum + edge(sets, rises)) * (0.5f / pi);

    // The edges of a small one would cancel in floats, and it is a point to within 0.1%.
    const float square = max(glm::dot(center, center), 1e-30f);
    const float is_small =
        glm::dot(across, across) + glm::dot(up, up) < 4e-4f * square ? 1.0f : 0.0f;
    const glm::vec3 direction = unit(center);
    const float solid_angle = -4.0f * glm::dot(glm::cross(across, up), direction) / square;
    const float as_point = is_small * glm::dot(direction, axis) > 0.0f ? solid_angle / pi : 0.0f;
    return (direction * as_point + polygon * (1.0f - is_small)) * (faces_origin() ? 1.0f : 0.0f);
  }

 private:
  /// The arc's pole, times its angle. The arccosine is Abramowitz and Stegun's 4.4.45.
  HOST_DEVICE static glm::vec3 edge(glm::vec3 a, glm::vec3 b) {
    const glm::vec3 pole = glm::cross(a, b);
    const float cosine = glm::dot(a, b), x = fabsf(cosine);
    const float over_sine = (1.5707288f + x * (x * (0.0742610f - 0.0187293f * x) - 0.2121144f)) *
                            inverse_root(1.0f + x);
    const float obtuse = pi * inverse_root(max(glm::dot(pole, pole), 1e-30f)) - over_sine;
    return pole * (cosine >= 0.0f ? over_sine : obtuse);
  }
};

/// Chooses points on a rectangle. Along each side they are even in the sine of their angle from the
/// nearest point, so that few of those on a large, near rectangle are far away and dim.
class RectangleSampler {
 public:
  HOST_DEVICE explicit RectangleSampler(const Rectangle& of) : center_(of.center) {
    const glm::vec2 half(glm::length(of.across), glm::length(of.up));
    across_ = of.across * (1.0f / half.x);
    up_ = of.up * (1.0f / half.y);
    nearest_ = glm::clamp(along_sides(-center_), -half, half);
    reach_ = glm::length(point_at(nearest_)) + 1e-3f * half.x;
    low_ = sine_at(-half - nearest_);
    span_ = sine_at(half - nearest_) - low_;
  }

  HOST_DEVICE glm::vec3 sample(glm::vec2 u) const {
    const glm::vec2 sine = low_ + u * span_, square = glm::max(1.0f - sine * sine, 1e-7f);
    return point_at(nearest_ +
                    sine * reach_ * glm::vec2(inverse_root(square.x), inverse_root(square.y)));
  }

  /// The density of those points by solid angle.
  HOST_DEVICE float pdf(glm::vec3 direction, float distance) const {
    const glm::vec2 off =
        (along_sides(distance * direction - center_) - nearest_) * (1.0f / reach_);
    const float stretch = (1.0f + off.x * off.x) * (1.0f + off.y * off.y);
    const float cosine = -glm::dot(glm::cross(across_, up_), direction);
    const float area = (span_.x * reach_) * (span_.y * reach_);
    return distance * distance / max(cosine * area * stretch * sqrtf(stretch), 1e-30f);
  }

 private:
  HOST_DEVICE glm::vec2 along_sides(glm::vec3 offset) const {
    return {glm::dot(offset, across_), glm::dot(offset, up_)};
  }
  HOST_DEVICE glm::vec3 point_at(glm::vec2 at) const {
    return center_ + at.x * across_ + at.y * up_;
  }
  HOST_DEVICE glm::vec2 sine_at(glm::vec2 x) const {
    const glm::vec2 square = x * x + reach_ * reach_;
    return x * glm::vec2(inverse_root(square.x), inverse_root(square.y));
  }

  glm::vec3 center_;
  glm::vec3 across_, up_;  ///< Of unit length.
  glm::vec2 nearest_;      ///< Along those two, from the centre.
  float reach_;            ///< From the origin to that point.
  glm::vec2 low_, span_;   ///< The sines at the lower edges, and from there to the upper ones.
};

}  // namespace shadecast
