#pragma once

#include <array>
#include <glm/glm.hpp>
#include <memory>
#include <vector>

#include "kernel/material/material.h"

// How a mesh deforms, whatever its file's format. Each array is empty or has an entry for each
// vertex.

namespace shadecast {

using UvSets = std::array<std::vector<glm::vec2>, max_uv_sets>;

/// Offsets from the mesh at rest.
struct MorphTarget {
  double weight = 0.0;     ///< In the default pose.
  std::size_t number = 0;  ///< By which a clip gives it another.
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec4> tangents;
  std::vector<glm::vec4> colors;
  UvSets uvs;
};

/// Four of the joints that move each vertex. One whose weight is not 0 is in range.
struct JointSet {
  std::vector<glm::vec4> joints;
  std::vector<glm::vec4> weights;
};

/// From a skinned mesh's space to the asset's.
using JointMatrices = std::shared_ptr<const std::vector<glm::dmat4>>;

struct Rig {
  std::vector<MorphTarget> targets;
  std::vector<JointSet> joint_sets;
  JointMatrices joint_matrices;  ///< Of the default pose. Null without a skin.
  // In an `Animation`, the skin, and the node whose channels weight the targets.
  int skin = -1;
  int node = -1;
};

}  // namespace shadecast
