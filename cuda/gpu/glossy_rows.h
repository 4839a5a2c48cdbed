#pragma once

#include "gpu/runtime/extent.h"
#include "kernel/integrator/glossy_filter.h"

namespace shadecast {

/// A pixel's samples so far.
struct FilmSum {
  glm::vec4 sum{0.0f};
  GlossyRecord gloss;
};

/// Where the pixels with glossy rays wait for their neighbours. It is a ring of rows, which holds a
/// run of views and the rows above it that the filter still needs.
struct GlossyRows {
  static constexpr int margin = 2 * glossy_filter_radius;

  View<FilmSum> pixels;  ///< Empty if the integrator has no glossy rays.
  std::uint32_t rows = 0;

  HOST_DEVICE FilmSum& at(const ImageSettings& image, PixelIndex pixel) const {
    const std::uint32_t row = 1U * pixel.view * image.height + pixel.y;
    return pixels[row % rows * image.width + pixel.x];
  }
};

}  // namespace shadecast
