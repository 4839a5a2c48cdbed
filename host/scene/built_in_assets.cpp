#include "scene/built_in_assets.h"

#include <numbers>

namespace shadecast {
namespace {

Mesh latitude_longitude_mesh() {
  // The outline is then within a tenth of a pixel of a circle 600 pixels wide.
  constexpr unsigned rows = 64, columns = 2 * rows;
  Mesh mesh;
  for (unsigned row = 0; row <= rows; ++row) {
    const double polar = std::numbers::pi * row / rows,
                 ring = row % rows == 0 ? 0 : std::sin(polar);
    for (unsigned column = 0; column <= columns; ++column) {
      // The seam's two sides get the same position, to the last bit.
      const double around = std::numbers::pi * (column % columns) / rows;
      const glm::dvec3 at(-ring * std::sin(around), -std::cos(polar), -ring * std::cos(around));
      mesh.positions.push_back(at);
      mesh.normals.emplace_back(at);
      mesh.tangents.emplace_back(-std::cos(around), 0.0, std::sin(around), 1.0);
      mesh.uvs[0].emplace_back(1.0 * column / columns, 1.0 * row / rows);
      if (row == rows || column == columns) continue;
      const unsigned here = row * (columns + 1) + column, above = here + columns + 1;
      if (row > 0) mesh.triangles.emplace_back(here, here + 1, above + 1);
      if (row + 1 < rows) mesh.triangles.emplace_back(here, above + 1, above);
    }
  }
  return mesh;
}

std::shared_ptr<const Asset> asset_of(Mesh mesh) {
  return std::make_shared<const Asset>(
      Asset{.meshes = {std::move(mesh)}, .instances = {Instance{}}});
}

}  // namespace

std::shared_ptr<const Asset> unit_sphere() {
  static const auto sphere =
      asset_of({.positions = {glm::dvec3(0.0)}, .points = true, .radii = {1.0f}});
  return sphere;
}

std::shared_ptr<const Asset> unit_sphere_mesh() {
  static const auto sphere = asset_of(latitude_longitude_mesh());
  return sphere;
}

}  // namespace shadecast
