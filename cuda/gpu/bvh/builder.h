#pragma once

#include "gpu/bvh/bvh.h"
#include "gpu/runtime/buffers.h"
#include "kernel/geometry/geometry_arrays.h"

namespace shadecast {

/// Owns a tree and the memory to build it in.
class BvhBuilder {
 public:
  /// Queues the build without waiting. `geometry` has at least one primitive, inside `bounds`. The
  /// tree is valid until the next build. A `mean_size` of the primitives may shorten the sort.
  Bvh build(Stream& stream, const GeometryView& geometry, const Box& bounds,
            float mean_size = 0.0f);
  /// Keeps the last tree's order and nodes, and fits them to primitives that have moved.
  Bvh refit(Stream& stream, const GeometryView& geometry);

 private:
  DeviceBuffer<BvhNode> nodes_;
  DeviceBuffer<BvhLeaf> leaves_;
  DeviceBuffer<std::uint64_t> item_codes_;
  DeviceBuffer<std::uint32_t> item_numbers_;
  DeviceBuffer<std::uint64_t> codes_;  ///< Those two, sorted.
  DeviceBuffer<std::uint32_t> order_;
  DeviceBuffer<std::uint32_t> range_ends_;
};

}  // namespace shadecast
