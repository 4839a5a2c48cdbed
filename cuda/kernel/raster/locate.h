#pragma once

#include "kernel/geometry/surface.h"

// From the primitive that a camera ray hits to the place where it does.

namespace shadecast {

/// Whether a hit has its distance and barycentrics, and not only its primitive.
HOST_DEVICE inline bool is_located(const Hit& hit) { return hit.distance > 0.0f; }

/// The barycentrics where the ray through an image position meets a triangle's plane. They are
/// infinite or NaN if it is seen edge on. Shearing the ray onto the camera's axis first keeps those
/// of a thin triangle precise.
HOST_DEVICE inline glm::vec3 barycentrics_through(const Camera& camera, glm::vec2 position,
                                                  const Corners& corners) {
  const glm::vec2 at = (position - camera.principal_point) * camera.pixel_size;
  const float spread = camera.orthographic ? 0.0f : 1.0f;
  const glm::vec3 across = camera.right - spread * at.x * camera.forward;
  const glm::vec3 up = camera.up + spread * at.y * camera.forward;
  const glm::vec2 shift = (1.0f - spread) * at;
  const glm::vec3 p = corners.a - camera.position, q = corners.b - camera.position,
                  r = corners.c - camera.position;
  const glm::vec3 barycentrics =
      glm::cross(glm::vec3(glm::dot(p, across), glm::dot(q, across), glm::dot(r, across)) - shift.x,
                 glm::vec3(glm::dot(p, up), glm::dot(q, up), glm::dot(r, up)) + shift.y);
  return barycentrics * (1.0f / (barycentrics.x + barycentrics.y + barycentrics.z));
}

/// Negative outside the triangle.
HOST_DEVICE inline float min_barycentric(glm::vec3 barycentrics) {
  return fabsf(barycentrics.x + barycentrics.y + barycentrics.z) < 2.0f
             ? min(barycentrics.x, min(barycentrics.y, barycentrics.z))
             : -far_away;
}

/// Sets a hit's barycentrics. Where the least is under `min_allowed`, they move to the border.
HOST_DEVICE inline void set_barycentrics(glm::vec3 barycentrics, float min_allowed, Hit& hit) {
  if (min_barycentric(barycentrics) < min_allowed) {
    barycentrics = saturated(barycentrics) + 1e-20f;
    barycentrics *= 1.0f / (barycentrics.x + barycentrics.y + barycentrics.z);
  }
  hit.u = barycentrics.y;
  hit.v = barycentrics.z;
}

HOST_DEVICE inline void locate_on(const Corners& corners, const Camera& camera, glm::vec2 position,
                                  const Ray& ray, float min_allowed, Hit& hit) {
  set_barycentrics(barycentrics_through(camera, position, corners), min_allowed, hit);
  hit.distance = glm::dot(corners.at(hit) - ray.origin, ray.direction);
}

/// `ray` is the camera's through `position`.
template <Features features>
HOST_DEVICE void locate(const GeometryView& geometry, const Camera& camera, glm::vec2 position,
                        const Ray& ray, float min_allowed, Hit& hit) {
  if (!geometry.is_sphere(hit.primitive)) {
    return locate_on(PlacedTriangle<features>(geometry, hit).positions(), camera, position, ray,
                     min_allowed, hit);
  }
  const Sphere sphere = geometry.spheres[geometry.sphere_index(hit.primitive)];
  float entry = glm::dot(sphere.center - ray.origin, ray.direction), exit = entry;
  meets(ray, sphere, entry, exit);
  hit.distance = hit.back ? exit : entry;
}

}  // namespace shadecast
