#pragma once

#include <utility>

#include "asset/asset.h"

namespace shadecast {

/// Calls `visit` with each per-vertex array that the mesh has.
template <class Visit>
void for_each_attribute(Mesh& mesh, Visit visit) {
  const auto present = [&](auto& values) {
    if (!values.empty()) visit(values);
  };
  present(mesh.positions);
  present(mesh.next_positions);
  present(mesh.normals);
  present(mesh.tangents);
  for (auto& uvs : mesh.uvs) present(uvs);
  present(mesh.colors);
  present(mesh.radii);
}

/// Gives each triangle three vertices of its own.
inline void separate_corners(Mesh& mesh) {
  for_each_attribute(mesh, [&](auto& values) {
    const auto shared = std::exchange(values, {});
    values.reserve(3 * mesh.triangles.size());
    for (const glm::uvec3 corners : mesh.triangles) {
      for (int i = 0; i < 3; ++i) values.push_back(shared[corners[i]]);
    }
  });
  for (unsigned i = 0; i < mesh.triangles.size(); ++i)
    mesh.triangles[i] = 3 * i + glm::uvec3(0, 1, 2);
}

/// Keeps the order, and leaves renumbering the triangles to the caller.
template <class Keep>
void keep_vertices(Mesh& mesh, Keep keep) {
  for_each_attribute(mesh, [&](auto& values) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (keep(i)) values[kept++] = values[i];
    }
    values.resize(kept);
  });
}

}  // namespace shadecast
