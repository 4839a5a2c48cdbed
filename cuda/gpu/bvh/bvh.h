#pragma once

#include "kernel/geometry/geometry_arrays.h"

namespace shadecast {

/// The index of a node, or the bitwise complement of a leaf's.
using NodeLink = std::int32_t;

/// Both children's boxes in one cache-line half, so that one fetch decides about both.
struct alignas(64) BvhNode {
  Box boxes[2];
  NodeLink children[2];
  std::uint32_t padding[2];  ///< Written too, so that a copy reads no undefined byte.
};

/// One primitive or instance, stored in tree order. A sphere's centre is `a`, and its radius `b.x`.
/// An instance has its number as `primitive`, and as `part` the node that holds its mesh's root.
struct alignas(16) BvhLeaf {
  enum Kind : std::uint32_t { triangle, flipped_triangle, sphere, instance };

  glm::vec3 a;
  std::uint32_t primitive;
  glm::vec3 b;
  std::uint32_t part;
  glm::vec3 c;
  Kind kind;
};

/// A tree for each shared mesh, and then the top one, over all else and the instances. A binary
/// tree over n leaves has n - 1 nodes. One more, its last, holds the root as its first child.
struct Bvh {
  View<const BvhNode> nodes;
  View<const BvhLeaf> leaves;
  View<const MeshInstance> instances;
};

/// Each level down a radix tree shares at least one more bit of its keys: 63 bits of Morton code,
/// then at most 31 bits of leaf index to tell equal codes apart.
inline constexpr int max_bvh_depth = 63 + 31;

}  // namespace shadecast
