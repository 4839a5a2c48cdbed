#pragma once

#include <cstddef>
#include <glm/vec3.hpp>
#include <vector>

#include "kernel/material/rgba8.h"

namespace shadecast {

/// Rows from the top, without padding.
template <class Pixel>
struct BasicImage {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;

  BasicImage() = default;
  BasicImage(int columns, int rows)
      : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows) {}

  Pixel& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
  const Pixel& at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
};

using Image = BasicImage<Rgba8>;
using HdrImage = BasicImage<glm::vec3>;  ///< Linear radiance.

}  // namespace shadecast
