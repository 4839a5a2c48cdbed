#include "import/assimp/convert_animation.h"

#include <assimp/scene.h>

#include <algorithm>
#include <span>

namespace shadecast {
namespace {

using Property = Channel::Property;

std::vector<glm::vec3> offsets(const aiVector3D* shape, const aiVector3D* base, unsigned count) {
  std::vector<glm::vec3> found;
  for (unsigned i = 0; shape != nullptr && base != nullptr && i < count; ++i) {
    const aiVector3D offset = shape[i] - base[i];
    found.emplace_back(offset.x, offset.y, offset.z);
  }
  return found;
}

std::vector<JointSet> convert_weights(const aiMesh& mesh) {
  std::vector<JointSet> sets;
  std::vector<unsigned> counts(mesh.mNumVertices);
  const auto add = [&](unsigned vertex, unsigned joint, float weight) {
    const unsigned place = counts.at(vertex)++;
    if (place / 4 == sets.size()) {
      const std::vector<glm::vec4> zeros(mesh.mNumVertices, glm::vec4(0.0f));
      sets.push_back({zeros, zeros});
    }
    sets[place / 4].joints[vertex][place % 4] = static_cast<float>(joint);
    sets[place / 4].weights[vertex][place % 4] = weight;
  };
  for (unsigned bone = 0; bone < mesh.mNumBones; ++bone) {
    const aiBone& weights = *mesh.mBones[bone];
    for (const aiVertexWeight& weight : std::span(weights.mWeights, weights.mNumWeights)) {
      if (weight.mWeight != 0.0f) add(weight.mVertexId, bone, weight.mWeight);
    }
  }
  for (unsigned vertex = 0; vertex < mesh.mNumVertices; ++vertex) {
    if (counts[vertex] == 0) add(vertex, mesh.mNumBones, 1.0f);
  }
  return sets;
}

template <class Key>
void add_channel(std::span<Key> keys, int node, Property property, Clip& clip) {
  if (keys.empty()) return;
  Channel& channel = clip.channels.emplace_back(Channel{static_cast<std::size_t>(node), property});
  for (const Key& key : keys) {
    channel.seconds.push_back(key.mTime);
    channel.values.insert(channel.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
    if constexpr (requires { key.mValue.w; }) channel.values.push_back(key.mValue.w);
  }
}

/// A key lists only the targets that have one at its time, so each target gets its own channel.
void add_weight_channels(const aiMeshMorphAnim& morph, int node, Clip& clip) {
  std::map<unsigned, Channel> targets;
  for (const aiMeshMorphKey& key : std::span(morph.mKeys, morph.mNumKeys)) {
    for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
      Channel& channel = targets[key.mValues[i]];
      channel.seconds.push_back(key.mTime);
      channel.values.push_back(static_cast<float>(key.mWeights[i]));
    }
  }
  for (auto& [target, channel] : targets) {
    channel.node = node;
    channel.property = Property::weights;
    channel.first_target = target;
    clip.channels.push_back(std::move(channel));
  }
}

}  // namespace

NodePose rest_pose(const aiNode& node) {
  aiVector3D scale, translation;
  aiQuaternion q;
  node.mTransformation.Decompose(scale, q, translation);
  return {{translation.x, translation.y, translation.z},
          {q.x, q.y, q.z, q.w},
          {scale.x, scale.y, scale.z}};
}

Rig convert_rig(const aiMesh& mesh, bool skinned) {
  Rig rig;
  if (skinned) rig.joint_sets = convert_weights(mesh);
  for (unsigned i = 0; i < mesh.mNumAnimMeshes; ++i) {
    const aiAnimMesh& shape = *mesh.mAnimMeshes[i];
    if (shape.mNumVertices != mesh.mNumVertices) continue;
    rig.targets.push_back({.number = i,
                           .positions = offsets(shape.mVertices, mesh.mVertices, mesh.mNumVertices),
                           .normals = offsets(shape.mNormals, mesh.mNormals, mesh.mNumVertices)});
  }
  return rig;
}

Clip convert_clip(const aiAnimation& animation, const NodeNumbers& nodes) {
  Clip clip{animation.mName.C_Str()};
  for (const aiNodeAnim* keys : std::span(animation.mChannels, animation.mNumChannels)) {
    const auto node = nodes.find(keys->mNodeName.C_Str());
    if (node == nodes.end()) continue;
    add_channel(std::span(keys->mPositionKeys, keys->mNumPositionKeys), node->second,
                Property::translation, clip);
    add_channel(std::span(keys->mRotationKeys, keys->mNumRotationKeys), node->second,
                Property::rotation, clip);
    add_channel(std::span(keys->mScalingKeys, keys->mNumScalingKeys), node->second, Property::scale,
                clip);
  }
  for (const aiMeshMorphAnim* morph :
       std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
    // The node's name, a star, and the number of its geometry.
    const std::string name = morph->mName.C_Str();
    const auto node = nodes.find(name.substr(0, name.rfind('*')));
    if (node != nodes.end()) add_weight_channels(*morph, node->second, clip);
  }
  const auto is_finite = [](double number) { return std::isfinite(number); };
  for (Channel& channel : clip.channels) {
    for (double& time : channel.seconds) time /= animation.mTicksPerSecond;
    if (!std::ranges::all_of(channel.seconds, is_finite) ||
        !std::ranges::is_sorted(channel.seconds) ||
        !std::ranges::all_of(channel.values, is_finite)) {
      return {.name = clip.name, .problem = "its keys are not finite, or out of order"};
    }
  }
  return clip;
}

}  // namespace shadecast
