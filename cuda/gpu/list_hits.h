#pragma once

#include <functional>

#include "gpu/runtime/buffers.h"
#include "kernel/geometry/camera.h"
#include "kernel/geometry/sample_pattern.h"
#include "kernel/raster/hit_lists.h"

namespace shadecast {

/// A run of views whose hits are listed at once.
struct ListedViews {
  View<const HitLists> lists;  ///< Of all views.
  int first;
  int count;
};

/// A few rows of a large primitive's image, from this pixel on.
struct alignas(16) CoverTile {
  std::uint32_t view;
  std::uint32_t primitive;
  glm::ivec2 corner;
};

/// Finds camera hits in object order, and owns their lists.
class HitLister {
 public:
  /// `lists` are those of `ObjectOrder`, one for each camera. For each run of views that fits in
  /// memory it queues two launches, and calls `draw` to queue what reads them.
  void list(Stream& stream, const ObjectsView& objects, View<const Camera> cameras,
            const SamplePattern& pattern, std::vector<HitLists> lists,
            const std::function<void(ListedViews)>& draw);

 private:
  DeviceBuffer<HitLists> lists_;
  DeviceBuffer<HitWord> words_;
  DeviceBuffer<CoverTile> tiles_;
  DeviceBuffer<std::uint64_t> tile_count_;
};

}  // namespace shadecast
