#pragma once

#include <algorithm>
#include <cstddef>

namespace shadecast {

/// How many renderers a worker may keep on a GPU that has `free_bytes`, and that `workers` of the
/// job share. Together they plan for half of that memory. The rest is for the driver, for assets
/// that are larger than usual, and for other programs, among them a shard that starts at the same
/// moment and sees the same free memory.
constexpr int gpu_renderers_for(std::size_t free_bytes, int workers) {
  constexpr std::size_t renderer_bytes = 500'000'000;
  // Enough streams to keep a GPU busy while others upload, copy back or are being written out.
  constexpr std::size_t max_renderers = 8;
  const std::size_t share = free_bytes / 2 / workers;
  return static_cast<int>(std::clamp<std::size_t>(share / renderer_bytes, 1, max_renderers));
}

}  // namespace shadecast
