#pragma once

#include "geometry/surface.h"

namespace shadecast {

/// Whether a hit has its distance and weights, and not only its primitive.
HOST_DEVICE inline bool is_located(const Hit& hit) { return hit.distance > 0.0f; }

/// Finds where the camera's ray through `position` meets the primitive of `hit`. Returns the least
/// of a triangle's weights, which is negative if the ray passes outside it. Then the hit is on its
/// plane, or if `inside` on its border.
template <Features features>
HOST_DEVICE float locate(const GeometryView& geometry, const Camera& camera, glm::vec2 position,
                         const Ray& ray, bool inside, Hit& hit) {
  if (geometry.is_sphere(hit.primitive)) {
    const Sphere sphere = geometry.spheres[geometry.sphere_index(hit.primitive)];
    float entry = glm::dot(sphere.center - ray.origin, ray.direction), exit = entry;
    meets(ray, sphere, entry, exit);
    hit.distance = hit.back ? exit : entry;
    return 0.0f;
  }
  // Shearing the ray onto the camera's axis first keeps a thin triangle's weights precise.
  const glm::vec2 slope = camera.orthographic
                              ? glm::vec2(0.0f)
                              : (position - camera.principal_point) * camera.pixel_size;
  const glm::vec3 across = camera.right - slope.x * camera.forward;
  const glm::vec3 up = camera.up + slope.y * camera.forward;
  const PlacedTriangle<features> triangle(geometry, hit);
  const glm::vec3 p = triangle.position(triangle.corners().x) - ray.origin;
  const glm::vec3 q = triangle.position(triangle.corners().y) - ray.origin;
  const glm::vec3 r = triangle.position(triangle.corners().z) - ray.origin;
  const glm::vec3 x(glm::dot(p, across), glm::dot(q, across), glm::dot(r, across));
  const glm::vec3 y(glm::dot(p, up), glm::dot(q, up), glm::dot(r, up));
  glm::vec3 weights = glm::cross(x, y);
  weights *= 1.0f / (weights.x + weights.y + weights.z);
  // Seen edge on, they are infinite or NaN.
  const float least = fabsf(weights.x + weights.y + weights.z) < 2.0f
                          ? lesser(weights.x, lesser(weights.y, weights.z))
                          : -far_away;
  if (inside && least < 0.0f) {
    weights = saturated(weights) + 1e-20f;
    weights *= 1.0f / (weights.x + weights.y + weights.z);
  }
  hit.u = weights.y;
  hit.v = weights.z;
  hit.distance = glm::dot(p + hit.u * (q - p) + hit.v * (r - p), ray.direction);
  return least;
}

}  // namespace shadecast
