#include "asset/pose.h"

#include <span>
#include <utility>

namespace shadecast {
namespace {

template <class Value, class Offset>
void add_offsets(std::vector<Value>& values, const std::vector<Offset>& offsets, double weight) {
  const std::size_t count = std::min(values.size(), offsets.size());
  for (std::size_t i = 0; i < count; ++i) values[i] += Value(weight) * Value(offsets[i]);
}

void morph(Mesh& mesh, const MorphTarget& target, double weight) {
  if (weight == 0.0) return;
  add_offsets(mesh.positions, target.positions, weight);
  add_offsets(mesh.normals, target.normals, weight);
  add_offsets(mesh.tangents, target.tangents, weight);
  add_offsets(mesh.colors, target.colors, weight);
  for (int set = 0; set < max_uv_sets; ++set) add_offsets(mesh.uvs[set], target.uvs[set], weight);
}

/// The weighted mean of a vertex's joint matrices. One without weights follows the first joint.
glm::dmat4x3 blended_joints(const Rig& rig, std::span<const glm::dmat4> matrices,
                            std::size_t vertex) {
  glm::dmat4x3 sum(0.0);
  double total = 0.0;  // Quantised weights do not quite add up to 1.
  for (const JointSet& set : rig.joint_sets) {
    for (int k = 0; k < 4; ++k) {
      const double weight = set.weights[vertex][k];
      if (weight == 0.0) continue;
      sum += glm::dmat4x3(matrices[static_cast<std::size_t>(set.joints[vertex][k])]) * weight;
      total += weight;
    }
  }
  return total != 0.0 ? sum / total : glm::dmat4x3(matrices[0]);
}

/// Directions may be of any length, but must fit a float whatever the scale of the joints.
glm::vec3 direction_of(glm::dvec3 vector) {
  const double length = glm::length(vector);
  return length > 0 ? vector / length : vector;
}

void skin(Mesh& mesh, const Rig& rig, std::span<const glm::dmat4> joints) {
  std::vector<int> handedness(mesh.positions.size());
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    const glm::dmat4x3 blend = blended_joints(rig, joints, i);
    const glm::dmat3 linear(blend);
    handedness[i] = glm::determinant(linear) < 0 ? -1 : 1;
    mesh.positions[i] = blend * glm::dvec4(mesh.positions[i], 1);
    if (!mesh.normals.empty()) {
      // The inverse transpose times the determinant, which exists for a flattening matrix too.
      const glm::dmat3 cofactors{glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                                 glm::cross(linear[0], linear[1])};
      mesh.normals[i] =
          direction_of(cofactors * glm::dvec3(mesh.normals[i]) * (1.0 * handedness[i]));
    }
    if (!mesh.tangents.empty()) {
      glm::vec4& tangent = mesh.tangents[i];
      tangent = {direction_of(linear * glm::dvec3(tangent)), tangent.w * handedness[i]};
    }
  }
  // A mirror that is baked into the vertices is no longer in any transform for others to undo.
  for (glm::uvec3& corners : mesh.triangles) {
    if (handedness[corners.x] + handedness[corners.y] + handedness[corners.z] < 0) {
      std::swap(corners.y, corners.z);
    }
  }
}

void deform(Mesh& mesh, const Rig& rig, std::span<const double> weights,
            std::span<const glm::dmat4> joints) {
  for (std::size_t i = 0; i < weights.size(); ++i) morph(mesh, rig.targets[i], weights[i]);
  if (!weights.empty()) {
    for (glm::vec4& color : mesh.colors) color = glm::clamp(color, 0.0f, 1.0f);
  }
  if (!joints.empty()) skin(mesh, rig, joints);
}

/// An animation at one time.
class Deformer {
 public:
  Deformer(const Animation& animation, const Clip* clip, double seconds)
      : posture(animation, clip, seconds) {
    for (const Skin& each : animation.skins) joints_.push_back(posture.joint_matrices(each));
  }

  void apply(Mesh& mesh, const Rig& rig) const {
    deform(mesh, rig, posture.weights(rig),
           rig.skin < 0 ? std::span<const glm::dmat4>() : joints_[rig.skin]);
  }

  Posture posture;

 private:
  std::vector<std::vector<glm::dmat4>> joints_;
};

}  // namespace

void pose(Asset& asset) {
  for (Mesh& mesh : asset.meshes) {
    const Rig rig = std::exchange(mesh.rig, {});
    std::vector<double> weights;
    for (const MorphTarget& target : rig.targets) weights.push_back(target.weight);
    deform(mesh, rig, weights,
           rig.joint_matrices ? *rig.joint_matrices : std::span<const glm::dmat4>());
  }
}

Asset posed(const Asset& asset, const Clip* clip, double seconds,
            std::optional<double> next_seconds) {
  const Animation& animation = *asset.animation;
  const Deformer now(animation, clip, seconds);
  std::optional<Deformer> next;
  if (next_seconds) next.emplace(animation, clip, *next_seconds);

  Asset copy = asset;
  copy.animation = nullptr;
  if (clip != nullptr) copy.moment = {clip->name, seconds};
  for (std::size_t i = 0; i < copy.meshes.size(); ++i) {
    Mesh& mesh = copy.meshes[i];
    const Rig& rig = animation.rigs[i];
    if (rig.skin < 0 && rig.targets.empty()) continue;
    mesh.deformed = clip != nullptr;
    now.apply(mesh, rig);
    if (!next) continue;
    // The other attributes' offsets find nothing to add to.
    Mesh later{.positions = asset.meshes[i].positions};
    next->apply(later, rig);
    mesh.next_positions = std::move(later.positions);
  }
  for (std::size_t i = 0; i < copy.instances.size(); ++i) {
    copy.instances[i].transform = now.posture.transform(animation.attachments[i]);
    if (next) copy.next_transforms.push_back(next->posture.transform(animation.attachments[i]));
  }
  return copy;
}

}  // namespace shadecast
