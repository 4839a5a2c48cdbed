#pragma once

#include "scene/scene_view.h"

namespace shadecast {

/// The shape at a hit. Both normals are on the side that the ray came from.
struct Surface {
  glm::vec3 position;
  glm::vec3 face_normal;
  glm::vec3 normal;
  /// How far rounding may have put `position` off the surface.
  float uncertainty;
};

/// 16 units in the last place of the largest coordinate that went into a position.
HOST_DEVICE inline float uncertainty_near(float magnitude) { return 0x1p-20f * magnitude; }

HOST_DEVICE inline glm::vec3 corner_weights(const Hit& hit) {
  return {1.0f - hit.u - hit.v, hit.u, hit.v};
}

template <class T>
HOST_DEVICE T interpolate(View<const T> values, glm::uvec3 corners, const Hit& hit) {
  return interpolate(corner_weights(hit), values[corners.x], values[corners.y], values[corners.z]);
}

/// The outward normal. Projecting onto the sphere removes the error along the ray.
HOST_DEVICE inline glm::vec3 sphere_normal(const Sphere& sphere, const Ray& ray, const Hit& hit) {
  return unit_or(ray.origin - sphere.center + hit.distance * ray.direction, -ray.direction);
}

HOST_DEVICE inline Surface surface_at(const GeometryView& geometry, const Ray& ray, const Hit& hit,
                                      Shading shading) {
  const float side = hit.back ? -1.0f : 1.0f;
  if (geometry.is_sphere(hit.primitive)) {
    const Sphere sphere = geometry.spheres[geometry.sphere_index(hit.primitive)];
    const glm::vec3 outward = sphere_normal(sphere, ray, hit);
    return {sphere.center + sphere.radius * outward, side * outward, side * outward,
            uncertainty_near(largest(absolute(sphere.center)) + sphere.radius)};
  }
  const Triangle triangle = geometry.triangles[hit.primitive];
  const glm::vec3 a = geometry.positions[triangle.corners.x];
  const glm::vec3 b = geometry.positions[triangle.corners.y];
  const glm::vec3 c = geometry.positions[triangle.corners.z];
  // Edges are at most a few units long, so this scale overflows nothing, and it keeps the squared
  // area of a tiny triangle from underflowing.
  const glm::vec3 across = glm::cross(b - a, c - a) * ((triangle.flipped ? -side : side) * 0x1p50f);
  const glm::vec3 face_normal = unit_or(across, -ray.direction);
  const glm::vec3 normal =
      shading == Shading::flat
          ? face_normal
          : unit_or(side * interpolate(geometry.normals, triangle.corners, hit), face_normal);
  const float magnitude =
      greater(largest(absolute(a)), greater(largest(absolute(b)), largest(absolute(c))));
  return {a + hit.u * (b - a) + hit.v * (c - a), face_normal, normal, uncertainty_near(magnitude)};
}

/// The way from a point on a flat triangle out to the smooth surface that its normals suggest
/// (Hanika 2021, "Hacking the Shadow Terminator").
HOST_DEVICE inline glm::vec3 smooth_surface_offset(const GeometryView& geometry, const Hit& hit,
                                                   glm::vec3 position) {
  if (geometry.is_sphere(hit.primitive)) return glm::vec3(0.0f);
  const glm::uvec3 corners = geometry.triangles[hit.primitive].corners;
  const auto to_tangent_plane = [&](std::uint32_t vertex) {
    const glm::vec3 normal = geometry.normals[vertex] * (hit.back ? -1.0f : 1.0f);
    return greater(glm::dot(geometry.positions[vertex] - position, normal), 0.0f) * normal;
  };
  return interpolate(corner_weights(hit), to_tangent_plane(corners.x), to_tangent_plane(corners.y),
                     to_tangent_plane(corners.z));
}

}  // namespace shadecast
