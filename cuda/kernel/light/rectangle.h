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
    if (!(slope < 0.0f)) return 0.0f;
    const float distance = glm::dot(normal, center) / slope;
    const glm::vec3 at = distance * direction - center;
    const bool inside = fabsf(glm::dot(at, across)) <= glm::dot(across, across) &&
                        fabsf(glm::dot(at, up)) <= glm::dot(up, up);
    return inside ? max(distance, 0.0f) : 0.0f;
  }

  /// A point on it. Along each side they are even in the sine of their angle from the nearest
  /// point, so that few of those on a large, near rectangle are far away and dim.
  HOST_DEVICE glm::vec3 sample(glm::vec2 u) const {
    const Spread spread(*this);
    const glm::vec2 sine = spread.low + u * (spread.high - spread.low);
    const glm::vec2 at =
        spread.nearest + sine * spread.reach / glm::sqrt(glm::max(1.0f - sine * sine, 1e-7f));
    return center + at.x / spread.half.x * across + at.y / spread.half.y * up;
  }

  /// The density by solid angle of those points.
  HOST_DEVICE float pdf(glm::vec3 direction, float distance) const {
    const Spread spread(*this);
    const glm::vec2 off =
        (spread.along(*this, distance * direction - center) - spread.nearest) / spread.reach;
    const float stretch = (1.0f + off.x * off.x) * (1.0f + off.y * off.y);
    const glm::vec2 span = (spread.high - spread.low) * spread.reach;
    const float cosine =
        -glm::dot(glm::cross(across, up), direction) / (spread.half.x * spread.half.y);
    return distance * distance / max(cosine * span.x * span.y * stretch * sqrtf(stretch), 1e-30f);
  }

  /// The vector whose component along `axis` is the share of a cosine lobe around that axis which
  /// the rectangle covers (Lambert 1760).
  HOST_DEVICE glm::vec3 form_factor(glm::vec3 axis) const {
    if (!faces_origin()) return glm::vec3(0.0f);
    // The edges of a small one would cancel in floats, and it is a point to within 0.1%.
    const float square = glm::dot(center, center);
    if (glm::dot(across, across) + glm::dot(up, up) < 4e-4f * square) {
      const glm::vec3 direction = unit(center);
      const float solid_angle = -4.0f * glm::dot(glm::cross(across, up), direction) / square;
      return direction * (glm::dot(direction, axis) > 0.0f ? solid_angle / pi : 0.0f);
    }
    glm::vec3 sum(0.0f), rises(0.0f), sets(0.0f), from = unit(center - across - up);
    for (int i = 0; i < 4; ++i) {
      const glm::vec3 to =
          unit(center + (i == 1 || i == 2 ? across : -across) + (i < 2 ? up : -up));
      const float from_height = glm::dot(from, axis), to_height = glm::dot(to, axis);
      if (from_height > 0.0f && to_height > 0.0f) {
        sum += edge(from, to);
      } else if (from_height > 0.0f) {
        sets = unit(to * from_height - from * to_height);
        sum += edge(from, sets);
      } else if (to_height > 0.0f) {
        rises = unit(from * to_height - to * from_height);
        sum += edge(rises, to);
      }
      from = to;
    }
    return (sum + edge(sets, rises)) * (0.5f / pi);
  }

 private:
  /// In lengths along the two sides, from the centre.
  struct Spread {
    glm::vec2 half;
    glm::vec2 nearest;
    float reach;    ///< From the origin to that point.
    glm::vec2 low;  ///< The sines at the edges.
    glm::vec2 high;

    HOST_DEVICE explicit Spread(const Rectangle& of)
        : half(glm::length(of.across), glm::length(of.up)),
          nearest(glm::clamp(along(of, -of.center), -half, half)),
          reach(
              glm::length(of.center + nearest.x / half.x * of.across + nearest.y / half.y * of.up) +
              1e-3f * half.x),
          low(sine_at(-half - nearest)),
          high(sine_at(half - nearest)) {}

    HOST_DEVICE glm::vec2 along(const Rectangle& of, glm::vec3 offset) const {
      return glm::vec2(glm::dot(offset, of.across), glm::dot(offset, of.up)) / half;
    }
    HOST_DEVICE glm::vec2 sine_at(glm::vec2 x) const {
      return x / glm::sqrt(x * x + reach * reach);
    }
  };

  /// The arc's pole, times its angle. The arccosine is Abramowitz and Stegun's 4.4.45.
  HOST_DEVICE static glm::vec3 edge(glm::vec3 a, glm::vec3 b) {
    const glm::vec3 pole = glm::cross(a, b);
    const float cosine = glm::dot(a, b), x = fabsf(cosine);
    const float over_sine =
        (1.5707288f + x * (x * (0.0742610f - 0.0187293f * x) - 0.2121144f)) / sqrtf(1.0f + x);
    return cosine >= 0.0f ? pole * over_sine : pi * unit(pole) - pole * over_sine;
  }
};

}  // namespace shadecast
