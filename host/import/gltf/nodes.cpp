#include "import/gltf/nodes.h"

#include <glm/gtc/type_ptr.hpp>

namespace shadecast::gltf {
namespace {

const glm::dvec4 no_rotation{0, 0, 0, 1};

NodePose read_node_pose(const Value& node) {
  return {node["translation"].vector_or(glm::dvec3(0)), node["rotation"].vector_or(no_rotation),
          node["scale"].vector_or(glm::dvec3(1))};
}

glm::dmat4 read_local_transform(const Value& node) {
  const glm::dmat4 composed = read_node_pose(node).matrix();
  if (!node["matrix"]) return composed;
  double numbers[16];
  node["matrix"].read_numbers(numbers);
  glm::dmat4 matrix = glm::make_mat4(numbers);
  // A matrix written by rows has its translation here. Inverting one in floats leaves some noise.
  constexpr double noise = 1e-3;
  for (int column = 0; column < 4; ++column) {
    const double expected = column == 3 ? 1 : 0;
    if (std::abs(matrix[column].w - expected) > noise) {
      node["matrix"].fail("its last row is not 0, 0, 0, 1; matrices are written by columns");
    }
    matrix[column].w = expected;
  }
  // A node may have only one of the two forms, but some exporters add an identity matrix.
  return matrix == glm::dmat4(1.0) ? composed : matrix;
}

Value instancing_attributes(const Value& node) {
  return node.extension("EXT_mesh_gpu_instancing")["attributes"];
}

}  // namespace

NodeTree::NodeTree(const Document& document)
    : document_(document), nodes_(document.root()["nodes"].size()) {
  const Value nodes = document.root()["nodes"];
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    for (const Value& reference : nodes.at(index)["children"].elements()) {
      const std::size_t child = reference.index_into("nodes");
      if (child == index) reference.fail("node {} is its own child, which makes a cycle", child);
      if (const auto parent = nodes_[child].parent) {
        reference.fail(
            "node {} is already a child of node {}; a node may have one parent and "
            "be in no cycle",
            child, *parent);
      }
      nodes_[child].parent = index;
      nodes_[index].children.push_back(child);
    }
  }

  const Node origin;
  for (std::size_t rank = 0; const std::size_t index : walk(roots())) {
    const Value json = nodes.at(index);
    Node& node = nodes_[index];
    const Node& parent = node.parent ? nodes_[*node.parent] : origin;
    node.rank = rank++;
    node.depth = parent.depth + 1;
    json.require_within(document.source().limits().nesting, static_cast<double>(node.depth));
    node.transform = parent.transform * read_local_transform(json);
    node.visible =
        parent.visible && json.extension("KHR_node_visibility")["visible"].boolean_or(true);
  }
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    if (nodes_[index].depth == 0) nodes.at(index).fail("its chain of parents runs in a cycle");
  }
}

std::vector<std::size_t> NodeTree::roots() const {
  std::vector<std::size_t> roots;
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    if (!nodes_[index].parent) roots.push_back(index);
  }
  return roots;
}

std::vector<std::size_t> NodeTree::walk(const std::vector<std::size_t>& starts) const {
  std::vector<std::size_t> order, pending(starts.rbegin(), starts.rend());
  std::vector<bool> seen(nodes_.size());
  while (!pending.empty()) {
    const std::size_t index = pending.back();
    pending.pop_back();
    if (seen[index]) continue;
    seen[index] = true;
    order.push_back(index);
    pending.insert(pending.end(), nodes_[index].children.rbegin(), nodes_[index].children.rend());
  }
  return order;
}

std::vector<std::size_t> NodeTree::scene_nodes() const {
  const Value root = document_.root();
  std::vector<std::size_t> starts;
  if (root["scenes"].size() == 0) {
    document_.source().repair("missing scene", "every node is drawn");
    starts = roots();
  } else {
    const Value scene = root["scene"] ? root["scene"].follow("scenes") : root["scenes"].at(0);
    for (const Value& reference : scene["nodes"].elements()) {
      starts.push_back(reference.index_into("nodes"));
      if (!nodes_[starts.back()].parent) continue;
      document_.source().repair("scene lists a child node", "it is drawn once, under its parent");
    }
  }
  std::vector<std::size_t> order = walk(starts);
  std::erase_if(order, [&](std::size_t index) { return !nodes_[index].visible; });
  return order;
}

std::vector<AnimatedNode> NodeTree::animated_nodes() const {
  std::vector<AnimatedNode> ranked(nodes_.size());
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    const Value json = document_.root()["nodes"].at(index);
    const std::optional<std::size_t> parent = nodes_[index].parent;
    ranked[rank(index)] = {parent ? rank(*parent) : -1, read_local_transform(json),
                           read_node_pose(json)};
  }
  return ranked;
}

std::size_t count_copies(const Value& node, const Accessors& accessors) {
  const Value attributes = instancing_attributes(node);
  std::optional<std::size_t> copies;
  for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
    if (!attributes[name]) continue;
    const std::size_t count = accessors.count(attributes[name]);
    if (copies && count != *copies) attributes.fail("the accessors differ in count");
    copies = count;
  }
  return copies.value_or(1);
}

std::vector<glm::dmat4> read_copies(const Value& node, Accessors& accessors) {
  const std::size_t count = count_copies(node, accessors);
  const auto read = [&]<class Vector>(std::string_view name, Vector absent) {
    const Value reference = instancing_attributes(node)[name];
    if (!reference) return std::vector<Vector>(count, absent);
    return accessors.get(reference, Vector::length(), Vector::length(), count)
        .template read<Vector>({count});
  };
  const auto translations = read("TRANSLATION", glm::dvec3(0));
  const auto rotations = read("ROTATION", no_rotation);
  const auto scales = read("SCALE", glm::dvec3(1));
  std::vector<glm::dmat4> copies(count);
  for (std::size_t i = 0; i < count; ++i) {
    copies[i] = NodePose{translations[i], rotations[i], scales[i]}.matrix();
  }
  return copies;
}

}  // namespace shadecast::gltf
