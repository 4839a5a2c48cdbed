#pragma once

#include <cstdint>

#include "kernel/geometry/vectors.h"

namespace shadecast {

/// Farther than anything in a scene, yet safe to scale and to square.
inline constexpr float far_away = 1e18f;

struct Ray {
  glm::vec3 origin;
  glm::vec3 direction;  ///< Unit length.
  float near = 0.0f;    ///< Hits lie beyond this, and no farther than `far`.
  float far = far_away;
};

struct Hit {
  static constexpr std::uint32_t none = 0xffffffff;

  float distance = far_away;
  std::uint32_t primitive = none;  ///< Triangles are numbered first, then spheres.
  std::uint32_t part = 0;
  float u = 0.0f;  ///< Weight of a triangle's second corner.
  float v = 0.0f;  ///< Weight of its third.
  bool back = false;

  HOST_DEVICE explicit operator bool() const { return primitive != none; }

  /// Instances share their primitives' numbers.
  HOST_DEVICE bool same_primitive(const Hit& other) const {
    return primitive == other.primitive && part == other.part;
  }
};

/// Hits whose distances are within this factor coincide. 2^-19 is 16 to 32 units in the last
/// place: more than rounding puts between two triangulations of one plane.
inline constexpr float coincidence = 1.0f + 0x1p-19f;

HOST_DEVICE inline bool coincide(const Hit& a, const Hit& b) {
  return a.distance <= b.distance * coincidence && b.distance <= a.distance * coincidence;
}

/// The order of hits along a ray. Ties go to the front face, then to the earlier part and
/// primitive.
HOST_DEVICE inline bool precedes(const Hit& a, const Hit& b) {
  if (!coincide(a, b)) return a.distance < b.distance;
  if (a.back != b.back) return b.back;
  return a.part != b.part ? a.part < b.part : a.primitive < b.primitive;
}

/// The filter of a query that takes every hit.
struct AnyHit {
  HOST_DEVICE bool operator()(const Hit&) const { return true; }
};

}  // namespace shadecast
