#include <algorithm>
#include <bit>

#include "scene/store_meshes.h"
#include "shaderlab/reshape/shells.h"

namespace shadecast {
namespace {

/// For each of a part's vertices, the direction that the faces around it have on average.
Vector<glm::vec3> mean_faces(const Geometry& rest, const PartRange& range,
                             std::span<const glm::vec3> positions) {
  Vector<glm::dvec3> sums(range.vertex_count, glm::dvec3(0.0));
  for (const Triangle& triangle : range.triangles(rest)) {
    const glm::uvec3 at = triangle.corners - range.first_vertex;
    const glm::dvec3 a = positions[at.x], b = positions[at.y], c = positions[at.z];
    const glm::dvec3 area = glm::cross(b - a, c - a) * (triangle.flipped ? -1.0 : 1.0);
    for (int i = 0; i < 3 && !std::isnan(area.x); ++i) sums[at[i]] += area;
  }
  Vector<glm::vec3> directions;
  for (const glm::dvec3 sum : sums) {
    directions.emplace_back(sum == glm::dvec3(0.0) ? sum : glm::normalize(sum));
  }
  return directions;
}

/// By the least rotation that takes the unit vector `from` to `to` (Rodrigues).
glm::vec3 turned_along(glm::vec3 v, glm::vec3 from, glm::vec3 to) {
  const glm::vec3 axis = glm::cross(from, to);
  const float cosine = glm::dot(from, to);
  if (cosine < -0.999f) return -v;  // Opposite directions have no least rotation.
  return unit_or(cosine * v + glm::cross(axis, v) + axis * glm::dot(axis, v) / (1.0f + cosine), v);
}

template <class Value>
void append_floats(const Vector<Value>& from, Vector<float>& to) {
  const auto* first = reinterpret_cast<const float*>(from.data());
  to.insert(to.end(), first, first + from.size() * Value::length());
}

}  // namespace

ShellGeometry::ShellGeometry(std::shared_ptr<const Geometry> rest, Vector<Shell> shells)
    : rest_(std::move(rest)), shells_(std::move(shells)), geometry_(*rest_) {
  geometry_.triangles.clear();
  for (const Shell& shell : shells_) add(shell);
  // An array may hold several sets, one after another.
  const auto gather = [&](auto& values) {
    const auto old = std::exchange(values, {});
    for (std::size_t first = 0; first < old.size(); first += rest_->positions.size()) {
      for (const std::uint32_t source : sources_) values.push_back(old[first + source]);
    }
  };
  Geometry& all = geometry_;
  gather(all.positions), gather(all.normals), gather(all.tangents), gather(all.colors);
  gather(all.first_uvs), gather(all.later_uvs);
  if (!all.motions.empty()) {
    all.motions.resize(rest_->positions.size());
    gather(all.motions);
    const auto of_spheres = std::span(rest_->motions).last(all.spheres.size());
    all.motions.insert(all.motions.end(), of_spheres.begin(), of_spheres.end());
  }
  all.animation = nullptr;  // A shader may move vertices too far for a tree to be refitted.

  const std::size_t vertices = sources_.size();
  for (std::size_t i = 0; i < shells_.size(); ++i) {
    const Shell& shell = shells_[i];
    if (!shell.is_body) all.colors.resize(vertices, glm::vec4(1.0f));
    if (shell.mask_uvs.empty()) continue;
    // To a shader, the first set stands in for a missing second one.
    if (all.later_uvs.empty()) all.later_uvs = all.first_uvs;
    all.later_uvs.resize(std::max(all.later_uvs.size(), mask_uv_set * vertices), glm::vec2(0.0f));
    std::ranges::copy(shell.mask_uvs,
                      &all.later_uvs[(mask_uv_set - 1) * vertices + copies_[i].first_vertex]);
  }
}

void ShellGeometry::add(const Shell& shell) {
  const PartRange& range = shell.range;
  PartRange& copy = copies_.emplace_back(range);
  copy.first_triangle = geometry_.triangles.size();
  copy.first_vertex = sources_.size();
  for (Triangle triangle : range.triangles(*rest_)) {
    if (shell.mask_uvs.empty()) {
      triangle.corners += copy.first_vertex - range.first_vertex;
    } else {
      for (int i = 0; i < 3; ++i) sources_.push_back(triangle.corners[i]);
      triangle.corners = glm::uvec3(sources_.size()) - glm::uvec3(3, 2, 1);
    }
    geometry_.triangles.push_back(triangle);
  }
  for (std::uint32_t i = 0; i < range.vertex_count && shell.mask_uvs.empty(); ++i) {
    sources_.push_back(range.first_vertex + i);
  }
  copy.vertex_count = sources_.size() - copy.first_vertex;
}

void ShellGeometry::add_values(ShaderLook& shaders) const {
  Vector<float>& values = shaders.values;
  shaders.first_vertex_value = values.size();
  append_floats(geometry_.positions, values);
  append_floats(geometry_.normals, values);
  for (ShaderMaterial& material : shaders.materials) material.first_passes_value = values.size();
  for (std::size_t i = 0; i < shells_.size(); ++i) {
    values.insert(values.end(), copies_[i].vertex_count, std::bit_cast<float>(shells_[i].passes));
  }
  append_floats(geometry_.colors, values);
}

void ShellGeometry::move(std::size_t index, const Vector<glm::vec3>& positions,
                         Geometry& geometry) const {
  const PartRange &range = shells_[index].range, &copy = copies_[index];
  const Vector<glm::vec3> before = mean_faces(
      *rest_, range, std::span(rest_->positions).subspan(range.first_vertex, range.vertex_count));
  const Vector<glm::vec3> after = mean_faces(*rest_, range, positions);
  const auto source = [&](std::uint32_t vertex) { return sources_[vertex] - range.first_vertex; };
  const auto is_lost = [&](std::uint32_t vertex) {
    return std::isnan(positions[source(vertex)].x);
  };
  for (std::uint32_t i = copy.first_vertex; i < copy.first_vertex + copy.vertex_count; ++i) {
    if (is_lost(i)) continue;
    const glm::vec3 position = geometry.positions[i] = positions[source(i)];
    // Shadow rays start from the smooth surface that the normals suggest.
    geometry.normals[i] = turned_along(geometry.normals[i], before[source(i)], after[source(i)]);
    geometry.bounds = {glm::min(geometry.bounds.low, position),
                       glm::max(geometry.bounds.high, position)};
  }
  for (std::uint32_t i = 0; i < copy.triangle_count; ++i) {
    Triangle& triangle = geometry.triangles[copy.first_triangle + i];
    glm::uvec3 corners = triangle.corners;
    if (is_lost(corners.x) || is_lost(corners.y) || is_lost(corners.z)) {
      corners = glm::uvec3(corners.x);
    }
    triangle = in_corner_order(corners, geometry.positions, triangle.part, triangle.flipped != 0);
  }
}

Geometry ShellGeometry::moved(const ShaderCalls& calls, const Camera* camera) const {
  Geometry geometry = geometry_;
  for (std::size_t i = 0; i < shells_.size(); ++i) {
    const Shell& shell = shells_[i];
    if (!shell.positions.empty()) move(i, shell.positions, geometry);
    if (shell.follows_camera && camera != nullptr) {
      move(i, calls.positions(shell.range, shell.moving_pass, camera), geometry);
    }
    // To all rays but the camera's, a shell is as opaque as its vertices' alpha.
    const PartRange& copy = copies_[i];
    if (geometry.colors.empty() || !shell.has_shader) continue;
    for (glm::vec4& color :
         std::span(geometry.colors).subspan(copy.first_vertex, copy.vertex_count)) {
      color.a = shell.is_body ? 1.0f : 0.0f;
    }
  }
  return geometry;
}

void ShellGeometry::hide_hulls(Geometry& geometry) const {
  for (std::size_t i = 0; i < shells_.size(); ++i) {
    for (std::uint32_t t = 0; t < copies_[i].triangle_count && !shells_[i].is_body; ++t) {
      glm::uvec3& corners = geometry.triangles[copies_[i].first_triangle + t].corners;
      corners = glm::uvec3(corners.x);
    }
  }
}

}  // namespace shadecast
