#pragma once

#include "kernel/geometry/camera.h"
#include "kernel/geometry/features.h"
#include "kernel/geometry/geometry_arrays.h"

namespace shadecast {

HOST_DEVICE inline glm::vec3 barycentrics(const Hit& hit) {
  return {1.0f - hit.u - hit.v, hit.u, hit.v};
}

template <class T>
HOST_DEVICE T interpolate(View<const T> values, glm::uvec3 corners, const Hit& hit) {
  return interpolate(barycentrics(hit), values[corners.x], values[corners.y], values[corners.z]);
}

struct Corners {
  glm::vec3 a, b, c;

  HOST_DEVICE glm::vec3 at(const Hit& hit) const { return a + hit.u * (b - a) + hit.v * (c - a); }
};

/// The triangle of a hit in render space, whether it is stored there or placed by an instance.
template <Features features>
class PlacedTriangle {
 public:
  HOST_DEVICE PlacedTriangle(const GeometryView& geometry, const Hit& hit)
      : geometry_(geometry), triangle_(geometry.triangles[hit.primitive]) {
    if (has(features, feature::instances) && hit.primitive >= geometry.flat_triangles) {
      instance_ = &geometry.instances[geometry.parts[hit.part].instance];
    }
  }

  HOST_DEVICE glm::uvec3 corners() const { return triangle_.corners; }
  /// Whether the corners run clockwise, seen from the front.
  HOST_DEVICE bool flipped() const { return (triangle_.flipped != 0) != mirrored(); }

  HOST_DEVICE glm::vec3 position(std::uint32_t vertex) const {
    const glm::vec3 stored = geometry_.positions[vertex];
    return instance_ != nullptr ? instance_->place(stored) : stored;
  }

  HOST_DEVICE glm::vec3 normal(std::uint32_t vertex) const {
    const glm::vec3 stored = geometry_.normals[vertex];
    return instance_ != nullptr ? unit(stored * instance_->to_mesh) : stored;
  }

  HOST_DEVICE Corners positions() const {
    return {position(corners().x), position(corners().y), position(corners().z)};
  }

  /// Zero unless `smooth`.
  HOST_DEVICE Corners normals(bool smooth) const {
    if (!smooth) return {glm::vec3(0.0f), glm::vec3(0.0f), glm::vec3(0.0f)};
    return {normal(corners().x), normal(corners().y), normal(corners().z)};
  }

  HOST_DEVICE glm::vec4 tangent(std::uint32_t vertex) const {
    const glm::vec4 stored = geometry_.tangents[vertex];
    if (instance_ == nullptr) return stored;
    return {unit(instance_->to_render * glm::vec3(stored)), mirrored() ? -stored.w : stored.w};
  }

  /// The size of the numbers, besides the corners' own, that went into a position.
  HOST_DEVICE float magnitude() const {
    return instance_ != nullptr ? 2.0f * largest(absolute(instance_->origin)) : 0.0f;
  }

 private:
  HOST_DEVICE bool mirrored() const { return instance_ != nullptr && instance_->mirrored != 0; }

  const GeometryView& geometry_;
  Triangle triangle_;
  const MeshInstance* instance_ = nullptr;
};

/// How a triangle's weights of its second and third corner change with the position.
struct BarycentricGradients {
  glm::vec3 second;
  glm::vec3 third;

  HOST_DEVICE explicit BarycentricGradients(const Corners& corners) {
    const glm::vec3 to_second = corners.b - corners.a, to_third = corners.c - corners.a;
    const glm::vec3 area = glm::cross(to_second, to_third);
    const glm::vec3 scaled = area * (1.0f / max(glm::dot(area, area), 1e-36f));
    second = glm::cross(to_third, scaled);
    third = glm::cross(scaled, to_second);
  }
};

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

/// The outward normal. Projecting onto the sphere removes the error along the ray.
HOST_DEVICE inline glm::vec3 sphere_normal(const Sphere& sphere, const Ray& ray, const Hit& hit) {
  return unit_or(ray.origin - sphere.center + hit.distance * ray.direction, -ray.direction);
}

/// `side` is -1 for a hit from behind, and `winding` -1 if the corners run clockwise seen from the
/// front. `magnitude` is as in `PlacedTriangle`.
HOST_DEVICE inline Surface surface_on(const Corners& at, const Corners& normals, const Ray& ray,
                                      const Hit& hit, float side, float winding, float magnitude) {
  // Edges are at most a few units long, so this scale overflows nothing, and it keeps the squared
  // area of a tiny triangle from underflowing.
  const glm::vec3 across = glm::cross(at.b - at.a, at.c - at.a) * (winding * side * 0x1p50f);
  const glm::vec3 face_normal = unit_or(across, -ray.direction);
  magnitude += max(largest(absolute(at.a)), max(largest(absolute(at.b)), largest(absolute(at.c))));
  return {at.at(hit), face_normal, unit_or(side * normals.at(hit), face_normal),
          uncertainty_near(magnitude)};
}

/// Without `smooth`, the shading normal is the face's.
template <Features features>
HOST_DEVICE Surface surface_at(const GeometryView& geometry, const Ray& ray, const Hit& hit,
                               bool smooth) {
  const float side = hit.back ? -1.0f : 1.0f;
  if (geometry.is_sphere(hit.primitive)) {
    const Sphere sphere = geometry.spheres[geometry.sphere_index(hit.primitive)];
    const glm::vec3 outward = sphere_normal(sphere, ray, hit);
    return {sphere.center + sphere.radius * outward, side * outward, side * outward,
            uncertainty_near(largest(absolute(sphere.center)) + sphere.radius)};
  }
  const PlacedTriangle<features> triangle(geometry, hit);
  return surface_on(triangle.positions(), triangle.normals(smooth), ray, hit, side,
                    triangle.flipped() ? -1.0f : 1.0f, triangle.magnitude());
}

/// The point of a primitive that `u` picks, evenly by area, as a ray from `from` would hit it if
/// nothing were in the way.
template <Features features>
HOST_DEVICE Hit aim_at(const GeometryView& geometry, std::uint32_t primitive, std::uint32_t part,
                       glm::vec2 u, glm::vec3 from, Ray& ray) {
  Hit hit{.primitive = primitive, .part = part};
  glm::vec3 point, outward;
  if (geometry.is_sphere(primitive)) {
    const Sphere sphere = geometry.spheres[geometry.sphere_index(primitive)];
    outward = {2.0f * sqrtf(u.y * (1.0f - u.y)) * around_circle(u.x), 1.0f - 2.0f * u.y};
    point = sphere.center + sphere.radius * outward;
  } else {
    const PlacedTriangle<features> triangle(geometry, hit);
    const glm::vec3 corner = triangle.position(triangle.corners().x);
    const glm::vec3 to_second = triangle.position(triangle.corners().y) - corner;
    const glm::vec3 to_third = triangle.position(triangle.corners().z) - corner;
    hit.u = sqrtf(u.y) * u.x;
    hit.v = sqrtf(u.y) - hit.u;
    point = corner + hit.u * to_second + hit.v * to_third;
    outward = glm::cross(to_second, to_third) * (triangle.flipped() ? -1.0f : 1.0f);
  }
  ray = {from, unit(point - from)};
  hit.distance = glm::length(point - from);
  hit.back = glm::dot(outward, ray.direction) > 0.0f;
  return hit;
}

/// The way from a point on a flat triangle out to the smooth surface that its normals suggest
/// (Hanika 2021, "Hacking the Shadow Terminator").
template <Features features>
HOST_DEVICE glm::vec3 smooth_surface_offset(const GeometryView& geometry, const Hit& hit,
                                            glm::vec3 position) {
  if (geometry.is_sphere(hit.primitive)) return glm::vec3(0.0f);
  const PlacedTriangle<features> triangle(geometry, hit);
  const glm::uvec3 corners = triangle.corners();
  const auto to_tangent_plane = [&](std::uint32_t vertex) {
    const glm::vec3 normal = triangle.normal(vertex) * (hit.back ? -1.0f : 1.0f);
    return max(glm::dot(triangle.position(vertex) - position, normal), 0.0f) * normal;
  };
  return interpolate(barycentrics(hit), to_tangent_plane(corners.x), to_tangent_plane(corners.y),
                     to_tangent_plane(corners.z));
}

/// The side of the square over which a camera ray filters textures. 0 reads their finest level.
struct FilterWidth {
  float pixels = 0.0f;
};

/// How far a hit moves for a step of one pixel to the right and one up, carried along the ray to
/// the tangent plane (Igehy 1999).
struct Footprint {
  glm::vec3 across{0.0f};
  glm::vec3 up{0.0f};

  Footprint() = default;
  /// `share` is the step's length in pixels.
  HOST_DEVICE Footprint(const Camera& camera, const Ray& ray, const Hit& hit, glm::vec3 face_normal,
                        float share) {
    const float depth = camera.orthographic ? 1.0f : camera.depth_of(ray, hit);
    const glm::vec2 size = camera.pixel_size * depth * share;
    // The bound keeps the footprint finite on a silhouette.
    const glm::vec3 slide =
        ray.direction * (1.0f / min(glm::dot(ray.direction, face_normal), -1e-3f));
    across = size.x * (camera.right - slide * glm::dot(camera.right, face_normal));
    up = size.y * (camera.up - slide * glm::dot(camera.up, face_normal));
  }
};

}  // namespace shadecast
