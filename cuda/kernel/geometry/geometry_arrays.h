#pragma once

#include <cstdint>

#include "kernel/geometry/box.h"
#include "kernel/geometry/sphere.h"
#include "kernel/geometry/view.h"

namespace shadecast {

/// Corners are sorted by position, so that a triangle and its reversed twin give the same distance
/// to the last bit. `flipped` says that sorting reversed the winding.
struct alignas(16) Triangle {
  glm::uvec3 corners;
  std::uint32_t part : 31;  ///< In a shared mesh, that mesh's number instead.
  std::uint32_t flipped : 1;
};

HOST_DEVICE inline bool share_a_vertex(const Triangle& a, const Triangle& b) {
  const glm::uvec3 c = b.corners;
  const auto in_b = [=](std::uint32_t i) { return (i == c.x) | (i == c.y) | (i == c.z); };
  return in_b(a.corners.x) | in_b(a.corners.y) | in_b(a.corners.z);
}

/// A placed mesh or sphere. Its number in the id pass is its index plus one.
struct Part {
  glm::mat4x3 to_object;
  std::uint32_t instance = Hit::none;  ///< If it places a shared mesh.
  std::uint32_t object = 0;            ///< The index of the scene's object that it belongs to.
};

/// Triangles that are stored once, in a space of their own, for all the parts that show them.
struct SharedMesh {
  std::uint32_t first_triangle;
  std::uint32_t triangle_count;
  std::uint32_t first_vertex;
  std::uint32_t vertex_count;
  Box bounds;
};

/// Where a part puts a shared mesh.
struct MeshInstance {
  glm::mat3 to_render;
  glm::mat3 to_mesh;
  glm::vec3 origin;  ///< Of the mesh's space, in render space.
  std::uint32_t mesh;
  std::uint32_t part : 31;
  std::uint32_t mirrored : 1;

  HOST_DEVICE glm::vec3 place(glm::vec3 stored) const { return to_render * stored + origin; }

  /// Its direction is not of unit length, so that distances along it stay the same.
  HOST_DEVICE Ray in_mesh_space(const Ray& ray) const {
    return {to_mesh * (ray.origin - origin), to_mesh * ray.direction, ray.near, ray.far};
  }
};

/// A scene's shapes. `Array` is what owns or borrows them. The "flat" vertices and triangles come
/// first, in render space and in the order of their parts. Those of the shared meshes follow.
template <template <class> class Array>
struct GeometryArrays {
  // For each vertex. From `tangents` on, an array that no mesh has is empty.
  Array<glm::vec3> positions;
  Array<glm::vec3> normals;
  Array<glm::vec4> tangents;
  Array<glm::vec2> first_uvs;
  Array<glm::vec2> later_uvs;  ///< The second set of every vertex, then the third, and so on.
  Array<glm::vec4> colors;

  Array<Triangle> triangles;

  Array<Sphere> spheres;
  Array<std::uint32_t> sphere_parts;
  Array<glm::vec4> sphere_colors;  ///< May be empty.

  /// How far each vertex, and then each sphere, moves until the next frame. May be empty.
  Array<glm::vec3> motions;

  Array<Part> parts;
  Array<SharedMesh> meshes;
  Array<MeshInstance> instances;
};

/// Calls `visit` with each array of `sets` and its namesakes in the other sets.
template <class Visit, class... Sets>
void for_each_array(Visit visit, Sets&... sets) {
  visit(sets.positions...);
  visit(sets.normals...);
  visit(sets.tangents...);
  visit(sets.first_uvs...);
  visit(sets.later_uvs...);
  visit(sets.colors...);
  visit(sets.triangles...);
  visit(sets.spheres...);
  visit(sets.sphere_parts...);
  visit(sets.sphere_colors...);
  visit(sets.motions...);
  visit(sets.parts...);
  visit(sets.meshes...);
  visit(sets.instances...);
}

struct GeometryView : GeometryArrays<ConstView> {
  std::uint32_t flat_triangles = 0;

  HOST_DEVICE std::uint32_t primitive_count() const { return triangles.size() + spheres.size(); }
  HOST_DEVICE bool is_sphere(std::uint32_t primitive) const {
    return primitive >= triangles.size();
  }
  HOST_DEVICE std::uint32_t sphere_index(std::uint32_t primitive) const {
    return primitive - triangles.size();
  }
  /// Of a primitive that is in no shared mesh.
  HOST_DEVICE std::uint32_t flat_part(std::uint32_t primitive) const {
    return is_sphere(primitive) ? sphere_parts[sphere_index(primitive)] : triangles[primitive].part;
  }
};

}  // namespace shadecast
