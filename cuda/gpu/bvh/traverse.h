#pragma once

#include "gpu/bvh/bvh.h"
#include "kernel/geometry/features.h"
#include "kernel/geometry/sphere.h"
#include "kernel/geometry/triangle.h"

namespace shadecast {

/// Calls `found` with each of a leaf's hits in the ray's range, nearest first.
template <class Found>
HOST_DEVICE void intersect_leaf(const BvhLeaf leaf, const Ray& ray, const ShearedRay& sheared,
                                Found found) {
  Hit hit{.primitive = leaf.primitive, .part = leaf.part};
  float exit = -1.0f;
  if (leaf.kind == BvhLeaf::sphere) {
    if (!meets(ray, Sphere{leaf.a, leaf.b.x}, hit.distance, exit)) return;
  } else {
    if (!sheared.meets(leaf.a, leaf.b, leaf.c, hit)) return;
    hit.back = hit.back != (leaf.kind == BvhLeaf::flipped_triangle);
  }
  if (hit.distance > ray.near && hit.distance <= ray.far) found(hit);
  if (exit > ray.near && exit <= ray.far)
    found(Hit{exit, leaf.primitive, leaf.part, 0.0f, 0.0f, true});
}

/// Counts nothing. Benchmarks pass a type that does.
struct NoCounter {
  HOST_DEVICE void node() const {}
  HOST_DEVICE void leaf() const {}
};

/// Answers the queries of kernel/integrator/intersect.h from our own tree.
template <Features features, class Counter = NoCounter>
struct BvhTracer {
  Bvh bvh;
  Counter counter{};

  template <class Accept>
  HOST_DEVICE Hit primary(const Ray& ray, int, Accept accept) const {
    return nearest(ray, accept);
  }

  template <class Accept>
  HOST_DEVICE Hit nearest(const Ray& ray, Accept accept) const {
    return traverse<false>(ray, accept);
  }

  template <class Accept>
  HOST_DEVICE bool any(const Ray& ray, Accept accept) const {
    return static_cast<bool>(traverse<true>(ray, accept));
  }

 private:
  /// Near child first, in the "while-while" form of Aila and Laine (2009): a warp's threads walk
  /// down together and then test their leaves together.
  template <bool any_will_do, class Accept>
  HOST_DEVICE Hit traverse(Ray ray, Accept accept) const {
    constexpr NodeLink done = INT32_MIN, leave_instance = INT32_MIN + 1;
    constexpr bool instanced = has(features, feature::instances);
    constexpr int stack_size = instanced ? 2 * max_bvh_depth + 3 : max_bvh_depth + 1;
    Hit best;
    SlabRay slabs(ray);
    const BvhNode& top = bvh.nodes[bvh.nodes.size() - 1];
    float first_entry, second_entry;
    if (!slabs.meets(top.boxes[0], ray.near, ray.far, first_entry)) return best;
    ShearedRay sheared(ray);
    std::uint32_t instance_part = Hit::none;

    NodeLink stack[stack_size];
    int depth = 0;
    stack[depth++] = done;
    for (NodeLink link = top.children[0];; link = stack[--depth]) {
      while (link >= 0) {
        counter.node();
        const BvhNode node = bvh.nodes[link];
        const bool first = slabs.meets(node.boxes[0], ray.near, ray.far, first_entry);
        const bool second = slabs.meets(node.boxes[1], ray.near, ray.far, second_entry);
        const bool second_leads = second && (!first || second_entry < first_entry);
        link = second_leads ? node.children[1] : node.children[0];
        if (first && second) {
          assert(depth < stack_size);
          stack[depth++] = second_leads ? node.children[0] : node.children[1];
        } else if (!first && !second) {
          link = stack[--depth];
        }
      }
      if (link == done) return best;
      if (instanced && link == leave_instance) {
        slabs = SlabRay(ray);
        sheared = ShearedRay(ray);
        instance_part = Hit::none;
        continue;
      }
      counter.leaf();
      BvhLeaf leaf = bvh.leaves[~link];
      if (instanced && leaf.kind == BvhLeaf::instance) {
        const MeshInstance& instance = bvh.instances[leaf.primitive];
        const Ray inside = instance.in_mesh_space(ray);
        slabs = SlabRay(inside);
        sheared = ShearedRay(inside);
        instance_part = instance.part;
        stack[depth++] = leave_instance;
        stack[depth++] = bvh.nodes[leaf.part].children[0];
        continue;
      }
      if (instanced && instance_part != Hit::none) leaf.part = instance_part;
      intersect_leaf(leaf, ray, sheared, [&](const Hit& hit) {
        if ((best && !precedes(hit, best)) || !accept(hit)) return;
        best = hit;
        ray.far = min(ray.far, hit.distance * coincidence);
      });
      if (any_will_do && best) return best;
    }
  }
};

}  // namespace shadecast
