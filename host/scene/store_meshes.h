#pragma once

#include <span>

#include "scene/scene.h"

namespace shadecast {

/// Work items for one task: enough to hide the cost of starting it.
inline constexpr std::size_t grain = 8192;

/// One part: a mesh, and where it lies in the scene.
struct Placement {
  const Mesh& mesh;
  glm::dmat4 transform;
  double radius_scale = 1.0;
  std::optional<double> fixed_radius;
  bool flatten = false;
  const Bounds* core = nullptr;  ///< The mesh's, where it applies.
  bool hidden = false;
  std::optional<glm::dmat4> next_transform;  ///< In the next frame, if there is one.
  bool shows_colors = true;

  bool has_colors() const { return shows_colors && !mesh.colors.empty(); }
  glm::dvec3 position(std::size_t i) const {
    return transform * glm::dvec4(mesh.positions[i], 1.0);
  }
  /// How far a vertex moves until the next frame.
  glm::dvec3 motion(std::size_t i) const {
    const glm::dvec3 next =
        mesh.next_positions.empty() ? mesh.positions[i] : mesh.next_positions[i];
    return next_transform ? glm::dvec3(*next_transform * glm::dvec4(next, 1.0)) - position(i)
                          : glm::dvec3(0.0);
  }
  double radius(std::size_t i) const {
    return !mesh.points ? 0.0 : fixed_radius ? *fixed_radius : mesh.radii[i] * radius_scale;
  }
};

/// Sorts the corners by position; see Triangle.
Triangle in_corner_order(glm::uvec3 corners, const std::vector<glm::vec3>& positions,
                         std::uint32_t part, bool flipped);

/// Fills in all of the geometry but its bounds and parts, which it has already. A mesh with many
/// copies is stored once, with an instance for each. The rest are flattened into render space.
void store_meshes(std::span<const Placement> placements, const RenderSpace& space, bool linear,
                  Geometry& geometry);

}  // namespace shadecast
