#pragma once

#include "kernel/geometry/ray.h"

namespace shadecast {

struct alignas(16) Sphere {
  glm::vec3 center;
  float radius;
};

/// The distances at which the ray's line enters and leaves. Measuring from the point of closest
/// approach keeps small, distant spheres round (Haines et al., Ray Tracing Gems, chapter 7).
HOST_DEVICE inline bool meets(const Ray& ray, const Sphere& sphere, float& entry, float& exit) {
  const glm::vec3 to_center = sphere.center - ray.origin;
  const float closest = glm::dot(to_center, ray.direction);
  const glm::vec3 miss = to_center - closest * ray.direction;
  const float half_chord_squared = sphere.radius * sphere.radius - glm::dot(miss, miss);
  if (half_chord_squared <= 0.0f) return false;
  const float half_chord = sqrtf(half_chord_squared);
  entry = closest - half_chord;
  exit = closest + half_chord;
  return true;
}

/// Longitude and latitude of a direction, each in 0..1. +Z is in the middle and +Y at v = 1.
HOST_DEVICE inline glm::vec2 sphere_uv(glm::vec3 direction) {
  const float across = sqrtf(direction.x * direction.x + direction.z * direction.z);
  return {0.5f + atan2f(direction.x, direction.z) / (2.0f * pi),
          0.5f + atan2f(direction.y, across) / pi};
}

}  // namespace shadecast
