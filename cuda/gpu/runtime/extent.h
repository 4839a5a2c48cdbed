#pragma once

#include <cstddef>

#include "kernel/geometry/host_device.h"

namespace shadecast {

struct PixelIndex {
  int x;
  int y;
  int view;
};

/// The size of a stack of images.
struct Extent {
  int width;
  int height;
  int views;

  HOST_DEVICE std::size_t count() const { return static_cast<std::size_t>(width) * height * views; }
  HOST_DEVICE std::size_t offset(PixelIndex at) const {
    return (static_cast<std::size_t>(at.view) * height + at.y) * width + at.x;
  }
};

}  // namespace shadecast
