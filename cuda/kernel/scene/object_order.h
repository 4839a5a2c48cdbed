#pragma once

#include "kernel/raster/hit_lists.h"
#include "kernel/scene/scene_data.h"

namespace shadecast {

/// Decides for each view whether its hits are found in object order, or by rays through the tree.
/// That depends on the scene and the camera alone, so a view is the same in every job.
class ObjectOrder {
 public:
  /// No view has more words, and a GPU takes no more at once: 1 GiB.
  static constexpr std::size_t most_words = std::size_t{1} << 27;

  ObjectOrder() = default;
  explicit ObjectOrder(const Geometry& geometry);

  /// The view's lists, without their words; or an empty rectangle if the tree serves it better.
  HitLists lists_for(const Look& look, const Camera& camera, int samples) const;

  /// Of the primitives, or 0 if that is not known.
  float mean_size() const { return primitives_ > 0.0 ? height_ / primitives_ : 0.0; }

 private:
  Box bounds_;
  double primitives_ = 0.0;  ///< 0 if the scene has instances.
  double area_ = 0.0;        ///< Of their images, on average over all directions.
  double height_ = 0.0;
};

}  // namespace shadecast
