#pragma once

#include "kernel/raster/visibility_buffer.h"
#include "kernel/scene/scene_data.h"

namespace shadecast {

/// Decides for each view whether it is rasterised, or its camera rays are traced through the BVH.
/// That depends on the scene and the camera alone, so a view is the same in every job.
class RasterChoice {
 public:
  /// No view has more keys. Their places then fit in 32 bits.
  static constexpr std::size_t max_keys = std::size_t{1} << 27;

  RasterChoice() = default;
  explicit RasterChoice(const Geometry& geometry);

  /// The view's visibility buffer, without its keys. It is empty if tracing serves the view better.
  VisibilityBuffer buffer_for(const Look& look, const Camera& camera, int samples) const;

  /// Of the primitives, or 0 if that is not known.
  float mean_size() const { return primitives_ > 0.0 ? height_ / primitives_ : 0.0; }

 private:
  Box bounds_;
  double primitives_ = 0.0;  ///< 0 if the scene has instances.
  double area_ = 0.0;        ///< Of their images, on average over all directions.
  double height_ = 0.0;
};

}  // namespace shadecast
