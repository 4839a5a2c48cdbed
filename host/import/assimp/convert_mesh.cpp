#include "import/assimp/convert_mesh.h"

#include <assimp/mesh.h>

#include <algorithm>

#include "import/common/triangulator.h"

namespace shadecast {
namespace {

void append_vertex(const aiMesh& from, unsigned i, Mesh& mesh) {
  const auto xyz = [](const aiVector3D& v) { return glm::vec3(v.x, v.y, v.z); };
  mesh.positions.emplace_back(xyz(from.mVertices[i]));
  if (from.HasNormals()) mesh.normals.push_back(xyz(from.mNormals[i]));
  for (unsigned set = 0; set < mesh.uvs.size(); ++set) {
    if (from.HasTextureCoords(set)) mesh.uvs[set].emplace_back(xyz(from.mTextureCoords[set][i]));
  }
  if (from.HasVertexColors(0)) {
    const aiColor4D& color = from.mColors[0][i];
    mesh.colors.push_back(glm::clamp(glm::vec4(color.r, color.g, color.b, color.a), 0.0f, 1.0f));
  }
}

/// Returns whether the joints mirror the mesh.
bool apply_skin(const aiMesh& original, std::span<const glm::dmat4> joints, Mesh& mesh) {
  std::vector<glm::dmat4> blends(mesh.positions.size(), glm::dmat4(0.0));
  for (std::size_t bone = 0; bone + 1 < joints.size(); ++bone) {
    const aiBone& weights = *original.mBones[bone];
    for (const aiVertexWeight& weight : std::span(weights.mWeights, weights.mNumWeights)) {
      blends.at(weight.mVertexId) += joints[bone] * double{weight.mWeight};
    }
  }
  for (std::size_t i = 0; i < blends.size(); ++i) {
    const double total = blends[i][3][3];
    const glm::dmat4 blend = total != 0 ? blends[i] / total : joints.back();
    mesh.positions[i] = blend * glm::dvec4(mesh.positions[i], 1);
    if (mesh.normals.empty()) continue;
    mesh.normals[i] = glm::normalize(glm::dvec3(mesh.normals[i]) * glm::inverse(glm::dmat3(blend)));
  }
  return glm::determinant(joints[0]) < 0;
}

}  // namespace

Mesh convert_mesh(const aiMesh& original, std::span<const glm::dmat4> joints, Source& source) {
  Mesh mesh;
  const std::span faces(original.mFaces, original.mNumFaces);
  for (unsigned i = 0; i < original.mNumVertices; ++i) append_vertex(original, i, mesh);
  mesh.points = !faces.empty() && std::all_of(faces.begin(), faces.end(), [](const aiFace& face) {
    return face.mNumIndices == 1;
  });

  Triangulator triangulator(source);
  for (const aiFace& face : faces) {
    const std::span<const unsigned> corners(face.mIndices, face.mNumIndices);
    for (const unsigned corner : corners) {
      if (corner >= original.mNumVertices) {
        source.fail("a face uses vertex {}, but there are only {}", corner, original.mNumVertices);
      }
    }
    if (corners.size() >= 3) {
      triangulator.add(corners, mesh);
    } else if (!mesh.points) {
      source.repair("skipped lines", "faces of fewer than three corners");
    }
  }

  if (!joints.empty() && apply_skin(original, joints, mesh)) {
    for (glm::uvec3& triangle : mesh.triangles) std::swap(triangle.y, triangle.z);
  }
  return mesh;
}

}  // namespace shadecast
