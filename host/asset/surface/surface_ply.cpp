#include "asset/surface/surface_ply.h"

#include <algorithm>
#include <span>
#include <utility>

#include "io/error.h"

namespace shadecast {
namespace {

template <class Value>
void append_bytes(std::string& file, const Value& value) {
  file.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

}  // namespace

std::string surface_as_ply(const Geometry& geometry, std::size_t parts,
                           const std::function<glm::dvec3(glm::dvec3)>& to_file) {
  // Flat triangles and spheres are in the order of their parts.
  std::vector<std::pair<SharedMesh, const MeshInstance*>> runs;
  std::size_t used = 0, triangles = 0;
  geometry.for_each_run([&](SharedMesh run, const MeshInstance* instance) {
    if (instance == nullptr) {
      const std::size_t flat = std::exchange(run, {}).triangle_count;
      for (std::uint32_t& i = run.triangle_count; i < flat && geometry.triangles[i].part < parts;
           ++i) {
        const glm::uvec3 corners = geometry.triangles[i].corners + 1U;
        run.vertex_count = std::max({run.vertex_count, corners.x, corners.y, corners.z});
      }
    } else if (instance->part >= parts) {
      return;
    }
    runs.emplace_back(run, instance);
    used += run.vertex_count;
    triangles += run.triangle_count;
  });
  const std::span spheres = std::span(geometry.spheres)
                                .first(std::ranges::lower_bound(geometry.sphere_parts, parts) -
                                       geometry.sphere_parts.begin());
  const std::size_t vertices = used + 6 * spheres.size();
  const std::size_t faces = triangles + 8 * spheres.size();
  if (vertices > UINT32_MAX) throw Error("too many vertices for mesh.ply");
  std::string file = fmt::format(
      "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\n"
      "property float y\nproperty float z\nelement face {}\n"
      "property list uchar uint vertex_indices\nend_header\n",
      vertices, faces);
  file.reserve(file.size() + 12 * vertices + 13 * faces);

  const auto add_vertex = [&](glm::vec3 position) {
    append_bytes(file, glm::vec3(to_file(position)));
  };
  const auto add_face = [&](glm::uvec3 corners, bool reversed) {
    if (reversed) std::swap(corners.y, corners.z);
    append_bytes(file += '\3', corners);
  };
  for (const auto& [run, instance] : runs) {
    for (std::uint32_t i = 0; i < run.vertex_count; ++i) {
      add_vertex(geometry.position(run.first_vertex + i, instance));
    }
  }
  for (const Sphere& sphere : spheres) {
    for (int i = 0; i < 6; ++i) {  // +X, -X, +Y, -Y, +Z, -Z.
      add_vertex(sphere.center + glm::mat3(i % 2 == 0 ? sphere.radius : -sphere.radius)[i / 2]);
    }
  }
  for (std::uint32_t first = 0; const auto& [run, instance] : runs) {
    const bool mirrored = instance != nullptr && instance->mirrored;
    for (const Triangle& triangle :
         std::span(geometry.triangles).subspan(run.first_triangle, run.triangle_count)) {
      add_face(triangle.corners - run.first_vertex + first, (triangle.flipped != 0) != mirrored);
    }
    first += run.vertex_count;
  }
  for (std::size_t first = used; first < vertices; first += 6) {
    for (unsigned octant = 0; octant < 8; ++octant) {
      const glm::uvec3 negative(octant & 1, octant >> 1 & 1, octant >> 2);
      add_face(glm::uvec3(first) + glm::uvec3(0, 2, 4) + negative,
               (negative.x ^ negative.y ^ negative.z) != 0);
    }
  }
  return file;
}

}  // namespace shadecast
