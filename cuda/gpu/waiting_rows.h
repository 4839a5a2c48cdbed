#pragma once

#include "gpu/runtime/extent.h"
#include "kernel/integrator/edge_filter.h"

namespace shadecast {

/// Where the pixels of `baked` wait for their neighbours. It is a ring of rows, which holds a run
/// of views and the rows above it that the filters still need.
struct WaitingRows {
  static constexpr int margin = 2 * glossy_filter_radius;

  View<FilmSum> pixels;  ///< Empty under the other integrators.
  std::uint32_t rows = 0;

  HOST_DEVICE FilmSum& at(const ImageSettings& image, PixelIndex pixel) const {
    const std::uint32_t row = 1U * pixel.view * image.height + pixel.y;
    return pixels[row % rows * image.width + pixel.x];
  }
};

}  // namespace shadecast
