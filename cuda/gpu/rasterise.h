#pragma once

#include <functional>
#include <span>

#include "gpu/runtime/buffers.h"
#include "kernel/raster/visibility_buffer.h"
#include "kernel/scene/scene_view.h"

namespace shadecast {

/// What is rasterised and drawn at once: several whole views, or some rows of one.
struct ViewRun {
  int first;
  int count;
  int top;
  int bottom;
  int first_buffer = 0;
  View<const VisibilityBuffer> buffers;  ///< Of all runs.

  HOST_DEVICE const VisibilityBuffer& visibility(int view) const {
    return buffers[first_buffer + view - first];
  }
};

/// A run has at least one row, whatever these say.
struct RunLimits {
  std::size_t bytes;
  std::size_t rows;  ///< Of all its views together.
};

/// A few rows of a large primitive's image, from this pixel on.
struct alignas(16) CoverTile {
  std::uint32_t view;
  std::uint32_t primitive;
  glm::ivec2 corner;
};

/// The software rasteriser on a GPU. It owns the visibility buffers.
class GpuRasteriser {
 public:
  /// `whole` has each camera's buffer from `RasterChoice`. For each run it queues two launches, and
  /// calls `draw` to queue what reads their result.
  void rasterise(Stream& stream, const SceneView& scene, View<const Camera> cameras,
                 const SamplePattern& pattern, std::span<const VisibilityBuffer> whole,
                 RunLimits limits, const std::function<void(const ViewRun&)>& draw);

 private:
  DeviceBuffer<VisibilityBuffer> buffers_;
  DeviceBuffer<VisibilityKey> keys_;
  DeviceBuffer<CoverTile> tiles_;
  DeviceBuffer<std::uint64_t> tile_count_;
};

}  // namespace shadecast
