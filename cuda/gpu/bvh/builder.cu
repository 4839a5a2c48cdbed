// A radix tree over Morton codes, with its boxes, in one bottom-up pass (Apetrei 2014, "Fast and
// Simple Agglomerative LBVH Construction"). The keys start with the number of their tree, so one
// sort and one pass build the trees of all shared meshes and the top one.

#include "gpu/bvh/builder.h"

#include <bit>

#include "gpu/runtime/launch.h"
#include "kernel/geometry/morton.h"

namespace shadecast {
namespace {

/// What a leaf is made from: the primitives by their numbers, and then the instances.
struct Items {
  GeometryView geometry;

  HOST_DEVICE std::uint32_t count() const {
    return geometry.primitive_count() + geometry.instances.size();
  }

  /// The item's shared mesh, or one past the last for the top tree.
  HOST_DEVICE std::uint32_t tree_of(std::uint32_t item) const {
    const bool shared = item >= geometry.flat_triangles && item < geometry.triangles.size();
    return shared ? geometry.triangles[item].part : geometry.meshes.size();
  }

  /// The first and the last leaf of a tree.
  HOST_DEVICE glm::uvec2 leaves_of(std::uint32_t tree) const {
    if (tree == geometry.meshes.size()) {
      return {geometry.triangles.size() - geometry.flat_triangles, count() - 1};
    }
    const SharedMesh& mesh = geometry.meshes[tree];
    return glm::uvec2(0, mesh.triangle_count - 1) + (mesh.first_triangle - geometry.flat_triangles);
  }

  HOST_DEVICE BvhLeaf leaf(std::uint32_t item) const {
    if (item < geometry.triangles.size()) {
      const Triangle triangle = geometry.triangles[item];
      return {geometry.positions[triangle.corners.x],
              item,
              geometry.positions[triangle.corners.y],
              triangle.part,
              geometry.positions[triangle.corners.z],
              triangle.flipped ? BvhLeaf::flipped_triangle : BvhLeaf::triangle};
    }
    if (item < geometry.primitive_count()) {
      const std::uint32_t index = geometry.sphere_index(item);
      const Sphere sphere = geometry.spheres[index];
      return {
          sphere.center,   item,           glm::vec3(sphere.radius), geometry.sphere_parts[index],
          glm::vec3(0.0f), BvhLeaf::sphere};
    }
    // Like a sphere, an instance keeps its box as a centre and half the sides.
    const std::uint32_t index = item - geometry.primitive_count();
    const MeshInstance& instance = geometry.instances[index];
    const Box box = padded(geometry.meshes[instance.mesh].bounds);
    const glm::vec3 half = 0.5f * (box.high - box.low);
    const glm::mat3& m = instance.to_render;
    return {instance.place(box.low + half),
            index,
            absolute(m[0]) * half.x + absolute(m[1]) * half.y + absolute(m[2]) * half.z,
            leaves_of(instance.mesh).y,
            glm::vec3(0.0f),
            BvhLeaf::instance};
  }
};

HOST_DEVICE Box bounds_of(const BvhLeaf& leaf) {
  if (leaf.kind >= BvhLeaf::sphere) return {leaf.a - leaf.b, leaf.a + leaf.b};
  return merged(merged(Box{leaf.a, leaf.a}, leaf.b), leaf.c);
}

struct ComputeMortonCode {
  Items items;
  Box top_bounds;
  int tree_bits;
  int key_bits;
  View<std::uint64_t> codes;
  View<std::uint32_t> order;

  HOST_DEVICE void operator()(std::size_t item) const {
    const std::uint32_t tree = items.tree_of(item);
    const View<const SharedMesh> meshes = items.geometry.meshes;
    const Box all = tree < meshes.size() ? meshes[tree].bounds : top_bounds;
    const Box box = bounds_of(items.leaf(item));
    // One scale for all axes keeps the cells cubes.
    const glm::vec3 at =
        (0.5f * (box.low + box.high) - all.low) * (1.0f / largest(all.high - all.low));
    const std::uint64_t code = morton_code(at);
    codes[item] = (std::uint64_t{tree} << (63 - tree_bits) | code >> tree_bits) >> (63 - key_bits);
    order[item] = item;
  }
};

/// Each thread climbs from its leaf. Node i parts leaves i and i + 1; of the two threads that reach
/// it, the first leaves its result and stops, and the second goes on with both.
struct ClimbFromLeaf {
  Items items;
  View<const std::uint64_t> codes;
  View<const std::uint32_t> order;
  View<std::uint32_t> range_ends;  ///< One more than the far end of the first arrival's range.
  View<BvhNode> nodes;
  View<BvhLeaf> leaves;

  /// Whether the keys differ less across gap `a` than across gap `b`.
  HOST_DEVICE bool is_finer(std::uint32_t a, std::uint32_t b) const {
    const std::uint64_t at_a = codes[a] ^ codes[a + 1], at_b = codes[b] ^ codes[b + 1];
    return at_a != at_b ? at_a < at_b : (a ^ (a + 1)) < (b ^ (b + 1));
  }

  HOST_DEVICE void operator()(std::size_t index) const {
    const BvhLeaf leaf = items.leaf(order[index]);
    leaves[index] = leaf;
    Box box = padded(bounds_of(leaf));
    NodeLink link = ~static_cast<NodeLink>(index);
    const glm::uvec2 tree = items.leaves_of(items.tree_of(order[index]));
    const std::uint32_t begin = tree.x, end = tree.y;
    std::uint32_t first = index, last = index;
    while (first > begin || last < end) {
      const bool is_left = first == begin || (last < end && is_finer(last, first - 1));
      const std::uint32_t parent = is_left ? last : first - 1;
      BvhNode& node = nodes[parent];
      node.boxes[is_left ? 0 : 1] = box;
      node.children[is_left ? 0 : 1] = link;
      node.padding[is_left ? 0 : 1] = 0;
      const std::uint32_t sibling_end =
          atomic(range_ends[parent]).exchange((is_left ? first : last) + 1, acquire_release);
      if (sibling_end == 0) return;
      (is_left ? last : first) = sibling_end - 1;
      box = merged(box, node.boxes[is_left ? 1 : 0]);
      link = static_cast<NodeLink>(parent);
    }
    nodes[end] = {{box, box}, {link, link}};
  }
};

}  // namespace

Bvh BvhBuilder::build(Stream& stream, const GeometryView& geometry, const Box& bounds,
                      float mean_size) {
  const NvtxRange range("build BVH");
  const Items items{geometry};
  const std::size_t count = items.count();
  const int tree_bits = std::bit_width(geometry.meshes.size());
  const auto codes = codes_.resize(stream, count);
  const auto order = order_.resize(stream, count);
  const auto item_codes = item_codes_.resize(stream, count);
  const auto item_numbers = item_numbers_.resize(stream, count);
  // A small scene's time is that of its launches. Mostly 8,192 cells along a side are plenty for
  // it.
  const bool is_coarse = tree_bits == 0 && count <= 1 << 17 &&
                         8192.0f * mean_size > 2.0f * largest(bounds.high - bounds.low);
  const int key_bits = is_coarse ? 39 : 63;
  launch("morton codes", stream, count,
         ComputeMortonCode{items, bounds, tree_bits, key_bits, item_codes, item_numbers});
  stream.sort_by_key(item_codes, item_numbers, key_bits, codes, order);
  return refit(stream, geometry);
}

Bvh BvhBuilder::refit(Stream& stream, const GeometryView& geometry) {
  const Items items{geometry};
  const std::size_t count = items.count();
  const auto nodes = nodes_.resize(stream, count);
  const auto leaves = leaves_.resize(stream, count);
  const auto range_ends = range_ends_.zeros(stream, count);
  launch("climb", stream, count,
         ClimbFromLeaf{items, codes_.view(), order_.view(), range_ends, nodes, leaves});
  return {nodes, leaves, geometry.instances};
}

}  // namespace shadecast
