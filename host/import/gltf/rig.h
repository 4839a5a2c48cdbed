#pragma once

#include <vector>

#include "import/gltf/nodes.h"
#include "import/gltf/primitive.h"

namespace shadecast::gltf {

/// A morph target whose weight is not zero, or not always.
struct MorphWeight {
  std::size_t target;
  double weight;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer.
  auto operator<=>(const MorphWeight&) const = default;
};

/// From a node's or a mesh's `weights`.
std::vector<MorphWeight> read_morph_weights(const Value& weights);

/// Adds the weighted targets to the rig of `mesh`, which came from `primitive`.
void read_morph_targets(const Primitive& primitive, const std::vector<MorphWeight>& weights,
                        const MaterialUse& material, Document& document, Mesh& mesh);

/// The joints have the file's numbers.
Skin read_joints(const Value& skin, Accessors& accessors);

/// Whether the primitive has joints and weights for a skin to act on.
bool is_skinnable(const Value& primitive);

void read_skin(const Primitive& primitive, JointMatrices joints, Document& document, Rig& rig);

}  // namespace shadecast::gltf
