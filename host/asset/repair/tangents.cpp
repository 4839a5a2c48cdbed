// MikkTSpace (M. Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008): the tangents that
// glTF asks for and Blender bakes normal maps in. As in Blender, they follow the mesh's own UVs,
// whatever the map's transform.

#include "asset/repair/tangents.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "asset/repair/weld.h"
#include "asset/vertices.h"

namespace shadecast {
namespace {

/// What one triangle adds to the tangents of its vertices.
struct Face {
  std::array<glm::vec3, 3> shares{};
  int handedness = 0;  ///< -1 if its UVs are mirrored, and 0 if it has no area in them or in space.
};

glm::dvec3 unit_or_zero(glm::dvec3 v) {
  const double length = glm::length(v);
  return length > 0.0 && std::isfinite(length) ? v / length : glm::dvec3(0.0);
}

Face measure_face(const Mesh& mesh, const std::vector<glm::vec2>& uvs, glm::uvec3 corners) {
  const std::vector<glm::dvec3>& p = mesh.positions;
  const glm::dvec3 ab = p[corners.y] - p[corners.x], ac = p[corners.z] - p[corners.x];
  const glm::dvec2 uv_ab = glm::dvec2(uvs[corners.y]) - glm::dvec2(uvs[corners.x]);
  const glm::dvec2 uv_ac = glm::dvec2(uvs[corners.z]) - glm::dvec2(uvs[corners.x]);
  const double uv_area = uv_ab.x * uv_ac.y - uv_ab.y * uv_ac.x;
  if (uv_area == 0.0 || glm::cross(ab, ac) == glm::dvec3(0.0)) return {};

  Face face{.handedness = uv_area > 0.0 ? 1 : -1};
  const glm::dvec3 along_u = static_cast<double>(face.handedness) * (uv_ac.y * ab - uv_ab.y * ac);
  for (int i = 0; i < 3; ++i) {
    const glm::dvec3 normal(mesh.normals[corners[i]]);
    const auto in_plane = [&](glm::dvec3 v) {
      return unit_or_zero(v - normal * glm::dot(normal, v));
    };
    const double cosine = glm::dot(in_plane(p[corners[(i + 1) % 3]] - p[corners[i]]),
                                   in_plane(p[corners[(i + 2) % 3]] - p[corners[i]]));
    face.shares[i] = std::acos(glm::clamp(cosine, -1.0, 1.0)) * in_plane(along_u);
  }
  return face;
}

/// Sums the faces' shares over corners with the same position, normal, UV and handedness.
class TangentSums {
 public:
  TangentSums(const Mesh& mesh, const std::vector<glm::vec2>& uvs, const std::vector<Face>& faces)
      : welded_(weld(mesh.positions, mesh.normals, uvs)),
        sums_(2 * welded_.size(), glm::vec3(0.0f)) {
    for (std::size_t t = 0; t < faces.size(); ++t) {
      for (int i = 0; i < 3; ++i) {
        sums_[slot(mesh.triangles[t][i], faces[t].handedness)] += faces[t].shares[i];
      }
    }
  }

  glm::vec4 tangent(std::uint32_t vertex, int handedness) const {
    const glm::vec3 direction = unit_or_zero(sums_[slot(vertex, handedness)]);
    return {direction, direction == glm::vec3(0.0f) ? 0 : handedness};
  }

  /// A triangle without a handedness takes that of a neighbour.
  int handedness_around(glm::uvec3 corners) const {
    for (int i = 0; i < 3; ++i) {
      if (sums_[slot(corners[i], 1)] != glm::vec3(0.0f)) return 1;
    }
    return -1;
  }

 private:
  std::size_t slot(std::uint32_t vertex, int handedness) const {
    return 2 * std::size_t{welded_[vertex]} + (handedness < 0 ? 1 : 0);
  }

  std::vector<std::uint32_t> welded_;
  std::vector<glm::vec3> sums_;
};

/// Those that the material's normal map reads. Null if it has none, or the mesh no such UVs.
const std::vector<glm::vec2>* normal_map_uvs(const Mesh& mesh, const Material& material) {
  const TextureMap& map = material.normal_map ? material.normal_map : material.coat_normal_map;
  const std::vector<glm::vec2>& uvs = mesh.uvs[map.uv_set];
  return map && !uvs.empty() && !mesh.points ? &uvs : nullptr;
}

}  // namespace

bool has_opposed_tangents(const Mesh& mesh, const Material& material) {
  const std::vector<glm::vec2>* uvs = normal_map_uvs(mesh, material);
  if (uvs == nullptr || mesh.tangents.empty()) return false;
  std::size_t agreeing = 0, opposed = 0;
  for (const glm::uvec3 corners : mesh.triangles) {
    const glm::dvec2 ab = (*uvs)[corners.y] - (*uvs)[corners.x];
    const glm::dvec2 ac = (*uvs)[corners.z] - (*uvs)[corners.x];
    const std::vector<glm::dvec3>& p = mesh.positions;
    const double winding =
        glm::dot(glm::cross(p[corners.y] - p[corners.x], p[corners.z] - p[corners.x]),
                 glm::dvec3(mesh.normals[corners.x]));
    const double agreement = (ab.x * ac.y - ab.y * ac.x) * winding * mesh.tangents[corners.x].w;
    agreeing += agreement > 0.0 ? 1 : 0;
    opposed += agreement < 0.0 ? 1 : 0;
  }
  // A vertex on the seam of mirrored UVs can agree with only one of its sides.
  return opposed > 4 * agreeing;
}

std::shared_ptr<const Asset> with_computed_tangents(const Asset& asset) {
  const auto uses_files = [&](const Mesh& mesh) {
    return !mesh.tangents.empty() && !mesh.computed_tangents && mesh.material >= 0 &&
           normal_map_uvs(mesh, asset.materials[mesh.material].values) != nullptr;
  };
  const auto is_tangent_repair = [](const Repair& repair) {
    return repair.kind == opposed_tangents;
  };
  if (std::ranges::none_of(asset.meshes, uses_files) &&
      std::ranges::none_of(asset.repairs, is_tangent_repair)) {
    return nullptr;
  }
  const auto copy = std::make_shared<Asset>(asset);
  std::erase_if(copy->repairs, is_tangent_repair);
  for (Mesh& mesh : copy->meshes) {
    if (!uses_files(mesh)) continue;
    mesh.tangents.clear();
    complete_tangents(mesh, asset.materials[mesh.material].values);
  }
  return copy;
}

void complete_tangents(Mesh& mesh, const Material& material) {
  const std::vector<glm::vec2>* found = normal_map_uvs(mesh, material);
  if (found == nullptr || !mesh.tangents.empty()) return;
  const std::vector<glm::vec2>& uvs = *found;

  std::vector<Face> faces(mesh.triangles.size());
  tbb::parallel_for(std::size_t{0}, faces.size(),
                    [&](std::size_t t) { faces[t] = measure_face(mesh, uvs, mesh.triangles[t]); });
  const TangentSums sums(mesh, uvs, faces);

  // A vertex keeps its place for the first handedness that uses it, and is copied for the other.
  const std::size_t count = mesh.positions.size();
  std::vector<glm::vec4> tangents(count, glm::vec4(0.0f));
  std::vector<int> first_handedness(count, 0);
  std::vector<std::uint32_t> copy_of(count, 0), originals;
  for (std::size_t t = 0; t < faces.size(); ++t) {
    glm::uvec3& corners = mesh.triangles[t];
    const int handedness =
        faces[t].handedness != 0 ? faces[t].handedness : sums.handedness_around(corners);
    for (int i = 0; i < 3; ++i) {
      const std::uint32_t vertex = corners[i];
      if (first_handedness[vertex] == 0) {
        first_handedness[vertex] = handedness;
        tangents[vertex] = sums.tangent(vertex, handedness);
      }
      if (first_handedness[vertex] == handedness) continue;
      if (copy_of[vertex] == 0) {
        copy_of[vertex] = tangents.size();
        tangents.push_back(sums.tangent(vertex, handedness));
        originals.push_back(vertex);
      }
      corners[i] = copy_of[vertex];
    }
  }
  for_each_attribute(mesh, [&](auto& values) {
    values.reserve(tangents.size());
    for (const std::uint32_t original : originals) values.push_back(values[original]);
  });
  mesh.tangents = std::move(tangents);
  mesh.computed_tangents = true;
}

}  // namespace shadecast
