#include "import/assimp/convert_scene.h"

#include <assimp/scene.h>

#include <algorithm>
#include <map>

#include "import/assimp/convert_animation.h"
#include "import/assimp/convert_materials.h"
#include "import/assimp/convert_mesh.h"
#include "import/assimp/transfer.h"
#include "import/common/words.h"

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

template <class Number>
bool is_zero(const aiNode& node, const char* property) {
  Number value{1};
  return node.mMetaData != nullptr && node.mMetaData->Get(property, value) && value == Number{0};
}

/// What a node hands down.
struct Place {
  glm::dmat4 transform{1.0};
  /// The last part of that, which in FBX moves only a node's own mesh.
  glm::dmat4 geometric{1.0};
  bool hidden = false;
  std::size_t depth = 1;
  int node = -1;  ///< In `Animation::nodes`. The parent's, until the node has been walked.

  Place of_child(const aiNode& child) const {
    const glm::dmat4 step = to_glm(child.mTransformation);
    const std::string_view name = child.mName.C_Str();
    const bool inherits = hidden && !is_zero<std::int32_t>(child, "Visibility Inheritance");
    return {transform * step,
            contains(name, "$AssimpFbx$_Geometric") ? geometric * step : geometric,
            inherits || is_zero<float>(child, "Visibility") || is_zero<bool>(child, "Show"),
            depth + 1, node};
  }
};

class SceneConverter {
 public:
  SceneConverter(const aiScene& scene, Source& source)
      : scene_(scene),
        source_(source),
        is_fbx_(lower_extension(source.path()) == ".fbx"),
        has_clips_(is_fbx_ && scene.mNumAnimations > 0),
        materials_(scene, source) {}

  void run() {
    const aiNode& root = *scene_.mRootNode;
    source_.asset.from_file = is_fbx_ ? fbx_axes(scene_) : to_glm(root.mTransformation);
    walk(root, {source_.asset.from_file});
    const auto is_hidden = [](const Placed& placed) { return placed.place.hidden; };
    if (!std::ranges::all_of(placed_, is_hidden)) {
      std::erase_if(placed_, is_hidden);
    } else if (!placed_.empty()) {
      source_.repair("hidden parts drawn", "the file hides all of them");
    }
    std::map<std::size_t, std::pair<std::size_t, bool>> converted;  // Number, and if skinned.
    double triangles = 0, spheres = 0;
    for (const Placed& placed : placed_) {
      const auto [entry, is_new] = converted.try_emplace(placed.mesh);
      auto& [number, skinned] = entry->second;
      if (is_new) {
        number = source_.asset.meshes.size();
        skinned = add_mesh(*scene_.mMeshes[placed.mesh], placed.place);
      }
      const Mesh& mesh = source_.asset.meshes[number];
      if (!mesh.points && mesh.triangles.empty()) continue;
      triangles += mesh.triangles.size();
      spheres += mesh.points ? mesh.positions.size() : 0;
      // Joints alone place a skinned mesh.
      source_.asset.instances.push_back(
          {number, skinned ? glm::dmat4(1.0) : placed.place.transform, placed.joins_previous});
      animation_.attachments.push_back({skinned ? -1 : placed.place.node});
    }
    source_.limits().triangles.require(triangles, source_.name());
    source_.limits().spheres.require(spheres, source_.name());
    materials_.mention_all_textures();
    if (is_fbx_) name_dropped_elements();
    if (!has_clips_) return;
    // Blender writes a linear key in every frame, and no pivots.
    if (!header_names(source_, "Blender")) source_.repair(needs_ufbx, key_curves);
    for (const aiAnimation* clip : std::span(scene_.mAnimations, scene_.mNumAnimations)) {
      animation_.clips.push_back(convert_clip(*clip, nodes_));
    }
    source_.asset.animation = std::make_shared<const Animation>(std::move(animation_));
  }

 private:
  struct Placed {
    std::size_t mesh;  ///< assimp's number.
    Place place;
    bool joins_previous;
  };

  void walk(const aiNode& node, Place place) {
    source_.limits().nesting.require(place.depth, source_.name());
    animation_.nodes.push_back({place.node,
                                place.node < 0 ? place.transform : to_glm(node.mTransformation),
                                rest_pose(node)});
    place.node = static_cast<int>(transforms_.size());
    transforms_.push_back(place.transform);
    nodes_.emplace(node.mName.C_Str(), place.node);
    check_inheritance(node);
    // assimp undoes this for a node's children by negating the angles, which is not its inverse.
    if (contains(node.mName.C_Str(), "$AssimpFbx$_GeometricRotationInverse"))
      source_.repair(needs_ufbx, "the children of a node with a geometric rotation");
    for (unsigned i = 0; i < node.mNumMeshes; ++i) {
      const unsigned mesh = node.mMeshes[i];
      if (mesh >= scene_.mNumMeshes) source_.fail("a node uses mesh {}, which is missing", mesh);
      if (place.transform * 0.0 != glm::dmat4(0.0))
        source_.fail("a node's transform is not finite");
      source_.limits().parts.require(placed_.size() + 1, source_.name());
      placed_.push_back({mesh, place, i > 0});
    }
    // Blender hides an object without its children.
    Place handed_down = place;
    handed_down.hidden = place.hidden && !header_names(source_, "Blender");
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      walk(*child, handed_down.of_child(*child));
    }
  }

  /// A joint for each bone, and one for the vertices of none. Without joints the bind pose stays.
  Skin skin_of(const aiMesh& mesh, const Place& place) {
    Skin skin;
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      const auto node = nodes_.find(bone->mName.C_Str());
      if (node == nodes_.end()) {
        source_.repair("skipped skin", "the mesh is drawn in its bind pose");
        return {};
      }
      skin.joints.push_back(node->second);
      // FBX's offsets start at the mesh's node and not its geometry.
      skin.inverse_binds.push_back(to_glm(bone->mOffsetMatrix) *
                                   (is_fbx_ ? place.geometric : glm::dmat4(1.0)));
    }
    if (skin.joints.empty()) return {};
    skin.joints.push_back(is_fbx_ ? place.node : skin.joints[0]);
    skin.inverse_binds.push_back(is_fbx_ ? glm::dmat4(1.0) : skin.inverse_binds[0]);
    return skin;
  }

  /// Returns whether it is skinned.
  bool add_mesh(const aiMesh& original, const Place& place) {
    const Skin skin = skin_of(original, place);
    const bool skinned = !skin.joints.empty();
    std::vector<glm::dmat4> joints;
    if (has_clips_) {
      Rig& rig = animation_.rigs.emplace_back(convert_rig(original, skinned));
      rig.node = place.node;
      rig.skin = skinned ? static_cast<int>(animation_.skins.size()) : -1;
      animation_.skins.push_back(skin);
    } else {
      for (std::size_t i = 0; i < skin.joints.size(); ++i)
        joints.push_back(transforms_[skin.joints[i]] * skin.inverse_binds[i]);
    }
    if (original.mNumAnimMeshes > 0) {
      is_fbx_ ? source_.repair(needs_ufbx, "the weights of blend shapes")
              : source_.repair("skipped morph targets", "the base shape is drawn");
    }
    Mesh mesh = convert_mesh(original, joints, source_);
    mesh.material = materials_.use(original.mMaterialIndex);
    for (int set = 1; set <= materials_.last_uv_set(); ++set) {
      if (mesh.uvs[set].empty()) mesh.uvs[set] = mesh.uvs[0];
    }
    source_.asset.meshes.push_back(std::move(mesh));
    return skinned;
  }

  /// assimp keeps no trace of these, but both kinds of FBX file spell their names out.
  void name_dropped_elements() {
    const std::string_view bytes = source_.file().bytes;
    if (contains(bytes, "DualQuaternion"))
      source_.repair("approximated skin", "dual quaternions are blended linearly");
    if (contains(bytes, "VertexCacheDeformer"))
      source_.repair("skipped surfaces", "geometry caches");
    if (contains(bytes, "NurbsSurface")) source_.repair("skipped surfaces", "NURBS");
  }

  /// assimp hands a parent's whole transform down, as FBX's InheritType 1 does. Type 0 differs
  /// below an uneven scale, and type 2 below any.
  void check_inheritance(const aiNode& node) {
    std::int32_t type = 1;
    if (!is_fbx_ || node.mMetaData == nullptr || !node.mMetaData->Get("InheritType", type)) return;
    const aiNode* parent = node.mParent;
    while (parent != nullptr && contains(parent->mName.C_Str(), "$AssimpFbx$"))
      parent = parent->mParent;
    if (type == 1 || parent == nullptr || parent == scene_.mRootNode) return;
    const glm::dmat3 m(transforms_[nodes_.at(parent->mName.C_Str())]);
    const glm::dvec3 scale{glm::length(m[0]), glm::length(m[1]), glm::length(m[2])};
    const glm::dvec3 error = glm::abs(scale / (type == 2 ? 1.0 : scale.x) - 1.0);
    if (error.x + error.y + error.z > 1e-4) source_.repair(needs_ufbx, "scale compensation");
  }

  const aiScene& scene_;
  Source& source_;
  bool is_fbx_;
  bool has_clips_;  ///< Then meshes stay as they were modelled, and `posed` skins them.
  MaterialConverter materials_;
  std::vector<Placed> placed_;
  NodeNumbers nodes_;
  std::vector<glm::dmat4> transforms_;  ///< From each node's space to the asset's.
  Animation animation_;
};

}  // namespace

void convert_scene(const aiScene& scene, Source& source) { SceneConverter(scene, source).run(); }

}  // namespace shadecast
