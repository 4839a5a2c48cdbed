#pragma once

#include "asset/asset.h"

namespace shadecast {

/// Calls `visit` with each per-vertex array that the mesh has.
template <class Visit>
void for_each_attribute(Mesh& mesh, Visit visit) {
  const auto present = [&](auto& values) {
    if (!values.empty()) visit(values);
  };
  present(mesh.positions);
  present(mesh.normals);
  present(mesh.tangents);
  present(mesh.uvs[0]);
  present(mesh.uvs[1]);
  present(mesh.colors);
  present(mesh.radii);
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
