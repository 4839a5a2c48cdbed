#pragma once

#include <optional>
#include <string>

#include "asset/rig.h"

// How an asset moves, whatever its file's format. The terms are those of glTF 2.0, section 3.11.

namespace shadecast {

struct NodePose {
  glm::dvec3 translation{0.0};
  glm::dvec4 rotation{0.0, 0.0, 0.0, 1.0};  ///< A quaternion: x, y, z, w.
  glm::dvec3 scale{1.0};

  glm::dmat4 matrix() const;
};

struct AnimatedNode {
  int parent = -1;        ///< It comes earlier.
  glm::dmat4 local{1.0};  ///< While no channel moves the node.
  NodePose rest;          ///< What a channel that does leaves alone.
};

/// One property of one node through time.
struct Channel {
  enum class Property : std::uint8_t { translation, rotation, scale, weights };
  enum class Interpolation : std::uint8_t { step, linear, cubic };

  std::size_t node = 0;
  Property property = Property::translation;
  Interpolation interpolation = Interpolation::linear;
  std::size_t first_target = 0;  ///< Of weights.
  std::vector<double> seconds;   ///< At least one, and in order.
  /// Equally many numbers for each key. A cubic key has a tangent on either side of its value.
  std::vector<float> values;

  std::size_t width() const {
    return values.size() / seconds.size() / (interpolation == Interpolation::cubic ? 3 : 1);
  }
};

struct Clip {
  std::string name;
  std::vector<Channel> channels;
  std::string problem;  ///< Why it cannot be played, if so. The file's other clips still can.

  double start() const;
  double end() const;
};

struct Skin {
  std::vector<std::size_t> joints;  ///< Nodes.
  std::vector<glm::dmat4> inverse_binds;
};

/// What places an instance.
struct Attachment {
  int node = -1;  ///< Without one, `local` alone does.
  glm::dmat4 local{1.0};
};

struct Animation {
  std::vector<AnimatedNode> nodes;
  std::vector<Skin> skins;
  std::vector<Rig> rigs;                ///< One for each mesh.
  std::vector<Attachment> attachments;  ///< One for each instance.
  std::vector<Clip> clips;
  bool is_only_listed = false;  ///< The file has to be read again before a clip is played.
};

/// The nodes at one time.
struct Posture {
  /// A null clip gives the default pose. Each channel holds its first and its last key.
  Posture(const Animation& animation, const Clip* clip, double seconds);

  glm::dmat4 transform(const Attachment& attachment) const;
  std::vector<glm::dmat4> joint_matrices(const Skin& skin) const;
  /// One for each of the rig's targets.
  std::vector<double> weights(const Rig& rig) const;

 private:
  std::vector<glm::dmat4> transforms_;  ///< From each node's space to the asset's.
  std::vector<std::vector<std::optional<double>>> weights_;  ///< By node and target.
};

}  // namespace shadecast
