#pragma once

#include <vector>

#include "import/gltf/accessor.h"

namespace shadecast::gltf {

/// The nodes, checked to form trees.
class NodeTree {
 public:
  explicit NodeTree(const Document& document);

  /// From the node's space to the asset's.
  const glm::dmat4& transform(std::size_t node) const { return nodes_[node].transform; }

  /// The visible nodes of the default scene, each before its children.
  std::vector<std::size_t> scene_nodes() const;

  /// Every node, each after its parent, and where one of the file's is among those.
  std::vector<AnimatedNode> animated_nodes() const;
  int rank(std::size_t node) const { return static_cast<int>(nodes_[node].rank); }

 private:
  struct Node {
    std::optional<std::size_t> parent;
    std::vector<std::size_t> children;
    glm::dmat4 transform{1.0};
    std::size_t depth = 0;  ///< 1 for a root.
    std::size_t rank = 0;
    bool visible = true;
  };

  std::vector<std::size_t> roots() const;
  /// The trees below `starts`, depth first, and each node once.
  std::vector<std::size_t> walk(const std::vector<std::size_t>& starts) const;

  const Document& document_;
  std::vector<Node> nodes_;
};

/// How often a node's mesh is drawn: once, or as EXT_mesh_gpu_instancing says.
std::size_t count_copies(const Value& node, const Accessors& accessors);

/// Where each copy stands in the node's space.
std::vector<glm::dmat4> read_copies(const Value& node, Accessors& accessors);

}  // namespace shadecast::gltf
