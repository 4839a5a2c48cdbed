#include "import/gltf/rig.h"

#include <algorithm>

namespace shadecast::gltf {

std::vector<MorphWeight> read_morph_weights(const Value& weights) {
  std::vector<MorphWeight> active;
  for (std::size_t target = 0; target < weights.size(); ++target) {
    const double weight = weights.at(target).number();
    if (weight != 0) active.push_back({target, weight});
  }
  return active;
}

void read_morph_targets(const Primitive& primitive, const std::vector<MorphWeight>& weights,
                        const MaterialUse& material, Document& document, Mesh& mesh) {
  const Value targets = primitive.json()["targets"];
  const auto read = [&]<class Vector>(const Value& reference, std::size_t count,
                                      std::vector<Vector>& offsets) {
    if (!reference || count == 0) return;
    // Any number of targets can name the same accessors.
    document.count_unpacked(1.0 * count * sizeof(Vector), targets);
    offsets = primitive.read_offsets<Vector>(reference);
  };
  for (const auto& [index, weight] : weights) {
    if (index >= targets.size()) break;
    const Value json = targets.at(index);
    document.count_unpacked(sizeof(MorphTarget), targets);
    MorphTarget& target = mesh.rig.targets.emplace_back(MorphTarget{weight, index});
    read(json["POSITION"], mesh.positions.size(), target.positions);
    read(json["NORMAL"], mesh.normals.size(), target.normals);
    read(json["TANGENT"], mesh.tangents.size(), target.tangents);
    for (glm::vec4& offset : target.tangents) offset.w = 0.0f;
    read(json["COLOR_0"], mesh.colors.size(), target.colors);
    for (std::size_t slot = 0; slot < mesh.uvs.size(); ++slot) {
      read(json[fmt::format("TEXCOORD_{}", material.uv_sets[slot])], mesh.uvs[slot].size(),
           target.uvs[slot]);
      for (glm::vec2& offset : target.uvs[slot]) offset.y = -offset.y;  // As the mesh's v.
    }
  }
}

Skin read_joints(const Value& skin, Accessors& accessors) {
  const Value inverse_binds = skin["inverseBindMatrices"];
  const std::size_t count = skin["joints"].size();
  Skin read{.inverse_binds =
                inverse_binds
                    ? accessors.get(inverse_binds, 16, 16, count).read<glm::dmat4>({count})
                    : std::vector<glm::dmat4>(count, glm::dmat4(1.0))};
  for (const Value& joint : skin["joints"].elements())
    read.joints.push_back(joint.index_into("nodes"));
  return read;
}

bool is_skinnable(const Value& primitive) {
  return primitive["attributes"]["JOINTS_0"] && primitive["attributes"]["WEIGHTS_0"];
}

void read_skin(const Primitive& primitive, JointMatrices joints, Document& document, Rig& rig) {
  const Value attributes = primitive.json()["attributes"];
  const std::size_t count = primitive.used_vertices();
  const auto require_joint = [&](float joint, const std::string& name) {
    if (!(joint >= 0 && joint < static_cast<float>(joints->size()))) {
      attributes[name].fail("joint {} is out of range: the skin has {}", joint, joints->size());
    }
  };
  std::vector<double> totals(count);
  for (int number = 0;; ++number) {
    const std::string name = fmt::format("JOINTS_{}", number);
    JointSet set{primitive.read<glm::vec4>(name),
                 primitive.read<glm::vec4>(fmt::format("WEIGHTS_{}", number))};
    if (set.joints.empty() || set.weights.empty()) break;
    // Any number of sets can name the same accessors.
    if (number > 0) document.count_unpacked(2.0 * sizeof(glm::vec4) * count, attributes);
    for (std::size_t i = 0; i < count; ++i) {
      for (int k = 0; k < 4; ++k) {
        // Unused places hold any joint number.
        if (set.weights[i][k] != 0) require_joint(set.joints[i][k], name);
        totals[i] += set.weights[i][k];
      }
    }
    rig.joint_sets.push_back(std::move(set));
  }
  if (std::find(totals.begin(), totals.end(), 0.0) != totals.end()) {
    require_joint(0, "JOINTS_0");
    document.source().repair("vertices without skin weights", "they follow the first joint");
  }
  rig.joint_matrices = std::move(joints);
}

}  // namespace shadecast::gltf
