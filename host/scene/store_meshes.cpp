#include "scene/store_meshes.h"

#include <tbb/parallel_for.h>

#include <glm/gtc/matrix_transform.hpp>
#include <tuple>
#include <unordered_map>

namespace shadecast {
namespace {

template <class Body>
void for_each_index(std::size_t count, const Body& body) {
  const auto run = [&](const tbb::blocked_range<std::size_t>& range) {
    for (std::size_t i = range.begin(); i < range.end(); ++i) body(i);
  };
  const tbb::blocked_range<std::size_t> all(0, count, grain);
  count <= grain ? run(all) : tbb::parallel_for(all, run);
}

glm::vec3 direction_of(glm::dvec3 v) {
  const double length = glm::length(v);
  return length > 0.0 ? v / length : v;
}

/// A copy of a mesh in the arrays.
struct Copy {
  const Placement* placement;
  std::uint32_t owner;  ///< A part, or a shared mesh.
  bool shared;
  std::size_t first_vertex = 0;  ///< Or first sphere.
  std::size_t first_triangle = 0;
};

class Filler {
 public:
  Filler(Geometry& geometry, const RenderSpace& space, bool linear)
      : geometry_(geometry), space_(space), linear_(linear) {}

  void fill_spheres(const Copy& copy) const {
    const Placement& placement = *copy.placement;
    for_each_index(placement.mesh.positions.size(), [&](std::size_t i) {
      const std::size_t at = copy.first_vertex + i;
      geometry_.spheres[at] = {space_.from_scene(placement.position(i)),
                               static_cast<float>(placement.radius(i) * space_.scale)};
      geometry_.sphere_parts[at] = copy.owner;
      if (placement.has_colors()) geometry_.sphere_colors[at] = color(placement.mesh, i);
      if (placement.next_transform)
        geometry_.motions[geometry_.positions.size() + at] = placement.motion(i) * space_.scale;
    });
  }

  void fill_triangles(const Copy& copy) const {
    const Placement& placement = *copy.placement;
    const Mesh& mesh = placement.mesh;
    const glm::dmat3 m(placement.transform);
    const bool mirrored = glm::determinant(m) < 0.0;
    // The cofactors point as the inverse transpose does, and exist for a flattening matrix too.
    const glm::dmat3 for_normals =
        glm::dmat3(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1])) *
        (mirrored ? -1.0 : 1.0);
    for_each_index(mesh.positions.size(), [&](std::size_t i) {
      const std::size_t at = copy.first_vertex + i;
      geometry_.positions[at] =
          copy.shared ? placement.position(i) : space_.from_scene(placement.position(i));
      geometry_.normals[at] = direction_of(for_normals * glm::dvec3(mesh.normals[i]));
      if (!mesh.tangents.empty()) {
        geometry_.tangents[at] = {direction_of(m * glm::dvec3(mesh.tangents[i])),
                                  mirrored ? -mesh.tangents[i].w : mesh.tangents[i].w};
      }
      if (!mesh.uvs[0].empty()) geometry_.first_uvs[at] = mesh.uvs[0][i];
      for (int set = 1; set < max_uv_sets; ++set) {
        if (mesh.uvs[set].empty()) continue;
        geometry_.later_uvs[(set - 1) * geometry_.positions.size() + at] = mesh.uvs[set][i];
      }
      if (placement.has_colors()) geometry_.colors[at] = color(mesh, i);
      if (placement.next_transform) geometry_.motions[at] = placement.motion(i) * space_.scale;
    });
    for_each_index(mesh.triangles.size(), [&](std::size_t i) {
      const glm::uvec3 corners = mesh.triangles[i] + glm::uvec3(copy.first_vertex);
      geometry_.triangles[copy.first_triangle + i] =
          in_corner_order(corners, geometry_.positions, copy.owner, mirrored);
    });
  }

 private:
  glm::vec4 color(const Mesh& mesh, std::size_t i) const {
    const glm::vec4 color = mesh.colors[i];
    return linear_ && mesh.srgb_colors ? glm::vec4(srgb_to_linear(color), color.a) : color;
  }

  Geometry& geometry_;
  const RenderSpace& space_;
  bool linear_;
};

/// Gives each copy its offsets, and the arrays their sizes.
void lay_out(std::vector<Copy>& copies, Geometry& geometry) {
  std::size_t vertices = 0, triangles = 0, spheres = 0;
  for (Copy& copy : copies) {
    std::size_t& count = copy.placement->mesh.points ? spheres : vertices;
    copy.first_vertex = count;
    copy.first_triangle = triangles;
    count += copy.placement->mesh.positions.size();
    triangles += copy.placement->mesh.triangles.size();
  }
  geometry.positions.resize(vertices);
  geometry.normals.resize(vertices);
  geometry.triangles.resize(triangles);
  geometry.spheres.resize(spheres);
  geometry.sphere_parts.resize(spheres);
  for (const Copy& copy : copies) {
    const Mesh& mesh = copy.placement->mesh;
    if (copy.placement->next_transform)
      geometry.motions.resize(vertices + spheres, glm::vec3(0.0f));
    if (mesh.points) {
      if (!mesh.colors.empty()) geometry.sphere_colors.resize(spheres, glm::vec4(1.0f));
      continue;
    }
    if (!mesh.tangents.empty()) geometry.tangents.resize(vertices, glm::vec4(0.0f));
    if (!mesh.uvs[0].empty()) geometry.first_uvs.resize(vertices, glm::vec2(0.0f));
    for (std::size_t set = 1; set < max_uv_sets; ++set) {
      if (mesh.uvs[set].empty() || geometry.later_uvs.size() >= set * vertices) continue;
      geometry.later_uvs.resize(set * vertices, glm::vec2(0.0f));
    }
    if (!mesh.colors.empty()) geometry.colors.resize(vertices, glm::vec4(1.0f));
  }
}

/// A ray keeps its precision in the mesh's space under any rotation and scaling along the mesh's
/// own axes, but not under a strong shear or a flattening.
bool may_share(const Placement& placement) {
  // An instance takes as much memory as a few triangles.
  if (placement.flatten || placement.mesh.triangles.size() < 4) return false;
  const glm::dmat3 m(placement.transform);
  const glm::dvec3 sides(glm::length(m[0]), glm::length(m[1]), glm::length(m[2]));
  return std::abs(glm::determinant(m)) > 0.25 * sides.x * sides.y * sides.z &&
         std::min({sides.x, sides.y, sides.z}) > 1e-6 * std::max({sides.x, sides.y, sides.z});
}

/// The meshes worth sharing, each with its number. A ray pays for entering an instance, so a scene
/// whose copies add little stays flat.
std::unordered_map<const Mesh*, std::uint32_t> choose_shared(
    std::span<const Placement> placements) {
  constexpr std::size_t min_saved_triangles = 100'000;
  std::unordered_map<const Mesh*, std::uint32_t> uses, shared;
  std::size_t saved = 0;
  for (const Placement& placement : placements) {
    if (!may_share(placement) || ++uses[&placement.mesh] == 1) continue;
    saved += placement.mesh.triangles.size();
    shared.try_emplace(&placement.mesh, shared.size());
  }
  if (saved < min_saved_triangles) shared.clear();
  return shared;
}

/// Moves a mesh to the origin, and scales it by a power of two to a size near 1.
glm::dmat4 to_own_space(const Mesh& mesh, Box& bounds) {
  Bounds own;
  for (const glm::dvec3 position : mesh.positions) own.add(position);
  const double scale = std::exp2(-std::ilogb(std::max(own.longest_side(), 1e-200)));
  bounds = {-0.5 * scale * own.size(), 0.5 * scale * own.size()};
  return glm::translate(glm::scale(glm::dmat4(1.0), glm::dvec3(scale)), -own.center());
}

}  // namespace

Triangle in_corner_order(glm::uvec3 corners, const std::vector<glm::vec3>& positions,
                         std::uint32_t part, bool flipped) {
  const auto order = [&](std::uint32_t& first, std::uint32_t& second) {
    const glm::vec3 a = positions[first], b = positions[second];
    if (std::tie(a.x, a.y, a.z) <= std::tie(b.x, b.y, b.z)) return;
    std::swap(first, second);
    flipped = !flipped;
  };
  order(corners.x, corners.y);
  order(corners.y, corners.z);
  order(corners.x, corners.y);
  return {corners, part, flipped};
}

void store_meshes(std::span<const Placement> placements, const RenderSpace& space, bool linear,
                  Geometry& geometry) {
  const auto shared = choose_shared(placements);
  std::vector<const Mesh*> meshes(shared.size());
  for (const Placement& placement : placements) {
    if (const auto found = shared.find(&placement.mesh); found != shared.end())
      meshes[found->second] = found->first;
  }
  geometry.meshes.resize(meshes.size());
  std::vector<Placement> originals;
  for (const Mesh* mesh : meshes) {
    originals.push_back({*mesh, to_own_space(*mesh, geometry.meshes[originals.size()].bounds)});
  }

  std::vector<Copy> copies;
  for (std::uint32_t part = 0; part < placements.size(); ++part) {
    const Placement& placement = placements[part];
    if (const auto mesh = shared.find(&placement.mesh);
        mesh != shared.end() && may_share(placement)) {
      const glm::dmat4 to_scene =
          placement.transform * glm::inverse(originals[mesh->second].transform);
      const glm::dmat3 to_render = glm::dmat3(to_scene) * space.scale;
      // Floats cannot hold the way into an instance that is far too small to see.
      if (glm::length(to_render[0]) > 1e-9) {
        geometry.parts[part].instance = geometry.instances.size();
        geometry.instances.push_back({to_render, glm::inverse(to_render),
                                      space.from_scene(to_scene[3]), mesh->second, part,
                                      glm::determinant(to_render) < 0.0});
        continue;
      }
    }
    copies.push_back({&placement, part, false});
  }
  for (std::uint32_t i = 0; i < originals.size(); ++i) copies.push_back({&originals[i], i, true});

  lay_out(copies, geometry);
  const Filler filler(geometry, space, linear);
  tbb::parallel_for(std::size_t{0}, copies.size(), [&](std::size_t i) {
    const Copy& copy = copies[i];
    const Mesh& mesh = copy.placement->mesh;
    mesh.points ? filler.fill_spheres(copy) : filler.fill_triangles(copy);
    if (!copy.shared) return;
    SharedMesh& stored = geometry.meshes[copy.owner];
    stored.first_triangle = copy.first_triangle;
    stored.triangle_count = mesh.triangles.size();
    stored.first_vertex = copy.first_vertex;
    stored.vertex_count = mesh.positions.size();
  });
}

}  // namespace shadecast
