#pragma once

#include <cstddef>

#include "kernel/geometry/host_device.h"

namespace shadecast {

/// About as many threads as an H100 holds at once. A launch that does not know its size takes
/// these.
inline constexpr std::size_t resident_threads = 1 << 18;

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
