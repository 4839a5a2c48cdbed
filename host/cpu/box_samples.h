#pragma once

#include <cstdint>

#include "kernel/geometry/sample_pattern.h"

namespace shadecast {

/// The first samples of a box of some width, row by row, so that lanes can take any eight.
struct BoxSamples {
  static constexpr int most = 32;

  float column[most], row[most];  ///< In the box.
  float x[most], y[most];         ///< In the pixel.
  struct Place {
    std::uint8_t column, row, sample;
  } places[most];

  BoxSamples(int width, const SamplePattern& pattern) {
    for (int i = 0; i < most; ++i) {
      const int pixel = i / pattern.count(), sample = i % pattern.count();
      places[i].column = pixel % width;
      places[i].row = pixel / width;
      places[i].sample = sample;
      column[i] = places[i].column;
      row[i] = places[i].row;
      x[i] = pattern[sample].x;
      y[i] = pattern[sample].y;
    }
  }
};

}  // namespace shadecast
