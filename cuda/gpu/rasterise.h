#pragma once

#include <functional>

#include "gpu/runtime/buffers.h"
#include "kernel/geometry/camera.h"
#include "kernel/geometry/sample_pattern.h"
#include "kernel/raster/visibility_buffer.h"

namespace shadecast {

/// A run of views whose hits are listed at once.
struct RasterisedViews {
  View<const VisibilityBuffer> visibility;  ///< Of all views.
  int first;
  int count;
};

/// A few rows of a large primitive's image, from this pixel on.
struct alignas(16) CoverTile {
  std::uint32_t view;
  std::uint32_t primitive;
  glm::ivec2 corner;
};

/// Finds camera hits in object order, and owns their visibility.
class GpuRasteriser {
 public:
  /// `visibility` are those of `RasterChoice`, one for each camera. For each run of views that fits
  /// in memory it queues two launches, and calls `draw` to queue what reads them.
  void list(Stream& stream, const ObjectsView& objects, View<const Camera> cameras,
            const SamplePattern& pattern, std::vector<VisibilityBuffer> visibility,
            const std::function<void(RasterisedViews)>& draw);

 private:
  DeviceBuffer<VisibilityBuffer> buffers_;
  DeviceBuffer<VisibilityKey> keys_;
  DeviceBuffer<CoverTile> tiles_;
  DeviceBuffer<std::uint64_t> tile_count_;
};

}  // namespace shadecast
