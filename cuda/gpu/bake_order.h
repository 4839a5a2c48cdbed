#pragma once

#include "gpu/runtime/buffers.h"
#include "kernel/scene/surfels.h"

namespace shadecast {

/// Gives each warp of the bake a compact patch of one side of a surface, so that its threads trace
/// similar rays and end together. Back faces mostly lie in the dark, and are soon done.
class BakeOrder {
 public:
  /// Queues the sorting of the sites' numbers. They are valid until the next call.
  View<const std::uint32_t> sort(Stream& stream, const SurfelsView& surfels);

 private:
  DeviceBuffer<std::uint64_t> keys_, sorted_keys_;
  DeviceBuffer<std::uint32_t> numbers_, sorted_numbers_;
};

}  // namespace shadecast
