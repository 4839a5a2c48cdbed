#include "import/assimp/convert_scene.h"

#include <assimp/scene.h>

#include <map>

#include "import/assimp/convert_materials.h"
#include "import/assimp/convert_mesh.h"
#include "import/common/color_range.h"

namespace shadecast {
namespace {

/// assimp stores matrices by rows.
glm::dmat4 to_glm(const aiMatrix4x4& m) {
  return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2,
          m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

/// Turns an FBX file's up and front axes into +Y and +Z. It replaces the root's transform, in which
/// some versions of assimp do the same and others nothing.
glm::dmat4 fbx_axes(const aiScene& scene) {
  glm::dmat4 matrix(0.0);
  matrix[3][3] = 1;
  int row = 0;
  for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    std::int32_t axis = row, sign = 1;
    if (scene.mMetaData != nullptr) {
      scene.mMetaData->Get(name, axis);
      scene.mMetaData->Get(name + "Sign", sign);
    }
    if (axis >= 0 && axis < 3) matrix[axis][row] = sign < 0 ? -1 : 1;
    ++row;
  }
  return glm::determinant(matrix) != 0 ? matrix : glm::dmat4(1.0);
}

class SceneConverter {
 public:
  SceneConverter(const aiScene& scene, Source& source)
      : scene_(scene),
        source_(source),
        extension_(lower_extension(source.path())),
        materials_(scene, source) {}

  void run(std::span<const glm::vec4> face_colors) {
    const aiNode& root = *scene_.mRootNode;
    walk(root, extension_ == ".fbx" ? fbx_axes(scene_) : to_glm(root.mTransformation), 1);
    std::map<std::size_t, std::pair<std::size_t, bool>> converted;  // Number, and if skinned.
    double triangles = 0, spheres = 0;
    for (const Instance& placed : placed_) {
      const auto [entry, is_new] = converted.try_emplace(placed.mesh);
      auto& [number, skinned] = entry->second;
      if (is_new) {
        number = source_.asset.meshes.size();
        skinned = add_mesh(*scene_.mMeshes[placed.mesh], face_colors);
      }
      const Mesh& mesh = source_.asset.meshes[number];
      if (!mesh.points && mesh.triangles.empty()) continue;
      triangles += mesh.triangles.size();
      spheres += mesh.points ? mesh.positions.size() : 0;
      // Joints alone place a skinned mesh.
      source_.asset.instances.push_back({number, skinned ? glm::dmat4(1.0) : placed.transform});
    }
    source_.limits().triangles.require(triangles, source_.name());
    source_.limits().spheres.require(spheres, source_.name());
  }

 private:
  void walk(const aiNode& node, const glm::dmat4& transform, std::size_t depth) {
    source_.limits().nesting.require(depth, source_.name());
    nodes_.emplace(node.mName.C_Str(), transform);
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
      if (mesh >= scene_.mNumMeshes) source_.fail("a node uses mesh {}, which is missing", mesh);
      if (transform * 0.0 != glm::dmat4(0.0)) source_.fail("a node's transform is not finite");
      source_.limits().parts.require(placed_.size() + 1, source_.name());
      placed_.push_back({mesh, transform});
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      walk(*child, transform * to_glm(child->mTransformation), depth + 1);
    }
  }

  /// For each bone, the matrix from the mesh's space to the asset's. Empty keeps the bind pose.
  std::vector<glm::dmat4> joint_matrices(const aiMesh& mesh) {
    std::vector<glm::dmat4> joints;
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      const auto node = nodes_.find(bone->mName.C_Str());
      // What the offsets of FBX bones are relative to differs between versions of assimp.
      if (node == nodes_.end() || extension_ == ".fbx") {
        source_.repair("skipped skin", "the mesh is drawn in its bind pose");
        return {};
      }
      joints.push_back(node->second * to_glm(bone->mOffsetMatrix));
    }
    return joints;
  }

  /// Returns whether it is skinned.
  bool add_mesh(const aiMesh& original, std::span<const glm::vec4> face_colors) {
    const std::vector<glm::dmat4> joints = joint_matrices(original);
    Mesh mesh = convert_mesh(original, joints, face_colors, source_);
    if (extension_ == ".off") {
      // assimp passes bytes on unscaled, and invents a grey material.
      normalize_colors(mesh.colors);
      for (glm::vec4& color : mesh.colors) color.a = 1;
    } else {
      for (glm::vec4& color : mesh.colors) color = glm::clamp(color, 0.0f, 1.0f);
      mesh.material = materials_.use(original.mMaterialIndex);
      if (mesh.uvs[1].empty() && materials_.reads_second_uvs()) mesh.uvs[1] = mesh.uvs[0];
    }
    source_.asset.meshes.push_back(std::move(mesh));
    return !joints.empty();
  }

  const aiScene& scene_;
  Source& source_;
  std::string extension_;
  MaterialConverter materials_;
  std::vector<Instance> placed_;  ///< With assimp's mesh numbers.
  std::map<std::string, glm::dmat4> nodes_;
};

}  // namespace

void convert_scene(const aiScene& scene, std::span<const glm::vec4> face_colors, Source& source) {
  SceneConverter(scene, source).run(face_colors);
}

}  // namespace shadecast
