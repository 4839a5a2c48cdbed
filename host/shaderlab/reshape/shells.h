#pragma once

#include "io/limits.h"
#include "shaderlab/reshape/shader_calls.h"

namespace shadecast {

/// A copy of a part's triangles, for the passes that put its vertices in one place. The body casts
/// the shadow, and any other shell, such as an outline's hull, is only seen.
struct Shell {
  static constexpr int unmoved = -1;

  PartRange range;  ///< In the geometry as no shader has changed it.
  std::uint32_t passes = ~0U;
  int moving_pass = unmoved;
  bool follows_camera = false;
  bool is_body = true;
  bool has_shader = false;
  Vector<glm::vec3> positions;  ///< Where they are moved alike for every camera.
  /// For each corner of each triangle, if the shadow has holes. They then share no vertices.
  Vector<glm::vec2> mask_uvs;
};

/// The coordinates of a shadow's mask go into a set that no shader reads.
inline constexpr int mask_uv_set = 2;

/// Rays have no depth buffer for Offset to bias, so the surface moves along its normals by this
/// share of the scene's size.
float lift_of(const shaderlab::GeneratedShader& code);

/// One or more for each part that has triangles, in the parts' order.
Vector<Shell> find_shells(const Scene& scene, const ShaderCalls& calls, const Limits& limits);

/// A geometry that has each shell, with its vertices still where they were.
class ShellGeometry {
 public:
  ShellGeometry(std::shared_ptr<const Geometry> rest, Vector<Shell> shells);

  /// Gives the look what shaders read of the vertices: all as it was, and each one's passes.
  void add_values(ShaderLook& shaders) const;

  /// With the vertices moved. Without a camera, those that follow one stay.
  Geometry moved(const ShaderCalls& calls, const Camera* camera) const;

  /// Shrinks the triangles of all but the bodies to nothing. Each keeps its number.
  void hide_hulls(Geometry& geometry) const;

  const Vector<Shell>& shells() const { return shells_; }

 private:
  void add(const Shell& shell);
  void move(std::size_t index, const Vector<glm::vec3>& positions, Geometry& geometry) const;

  std::shared_ptr<const Geometry> rest_;
  Vector<Shell> shells_;
  Vector<PartRange> copies_;       ///< Where each shell lies in `geometry_`.
  Vector<std::uint32_t> sources_;  ///< For each of its vertices, the one in `rest_`.
  Geometry geometry_;
};

}  // namespace shadecast
