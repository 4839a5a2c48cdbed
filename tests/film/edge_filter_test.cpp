#include "kernel/integrator/edge_filter.h"

#include <gtest/gtest.h>

#include <vector>

namespace shadecast {
namespace {

/// A pixel of which `bright` samples show that grey, and `dark` ones black.
FilmSum pixel_of(float grey, int bright, int dark) {
  FilmSum pixel;
  pixel.add(static_cast<float>(bright), {grey, grey, grey, 1.0f});
  pixel.add(static_cast<float>(dark), {0.0f, 0.0f, 0.0f, 1.0f});
  return pixel;
}

/// The green of each pixel in a picture of one row.
std::vector<float> filtered(const std::vector<FilmSum>& row,
                            ImageSettings image = {.samples = 16}) {
  std::vector<float> means(row.size());
  for (int x = 0; x < std::ssize(row); ++x) {
    const auto neighbour = [&](int dx, int dy) {
      return dy == 0 && x + dx >= 0 && x + dx < std::ssize(row) ? &row[x + dx] : nullptr;
    };
    means[x] = filtered_sum(image, Camera{}, neighbour).g / image.samples;
  }
  return means;
}

using Means = std::vector<float>;

TEST(EdgeFilter, LeavesAnEdgeBetweenPlainPixels) {
  EXPECT_EQ(filtered({pixel_of(4, 16, 0), pixel_of(4, 0, 16)}), (Means{4.0f, 0.0f}));
}

TEST(EdgeFilter, AHalfCoveredPixelTradesWithBothSides) {
  // The middle's deviation is 1, which is its difference from each side. So it trades all of a
  // 64th.
  EXPECT_EQ(filtered({pixel_of(2, 16, 0), pixel_of(2, 8, 8), pixel_of(2, 0, 16)}),
            (Means{2.0f - 1.0f / 64, 1.0f, 1.0f / 64}));
}

TEST(EdgeFilter, TradesNoMoreThanTheDeviationAllows) {
  // The difference is 8, and the deviation 1.
  EXPECT_EQ(filtered({pixel_of(9, 16, 0), pixel_of(2, 8, 8)}),
            (Means{9.0f - 1.0f / 64, 1.0f + 1.0f / 64}));
}

TEST(EdgeFilter, AGlintGrowsNoHalo) {
  // The deviation counts up to 12 in R + G + B, which is 4 in each.
  EXPECT_FLOAT_EQ(filtered({pixel_of(4096, 8, 8), pixel_of(0, 0, 16)})[1], 4.0f / 64);
}

TEST(EdgeFilter, LeavesASilhouetteAndThePointFilterAlone) {
  EXPECT_EQ(filtered({pixel_of(2, 8, 8), pixel_of(2, 0, 15)}), (Means{1.0f, 0.0f}));
  EXPECT_EQ(filtered({pixel_of(2, 8, 8), pixel_of(2, 0, 16)}, {.samples = 16, .lattice_step = 0}),
            (Means{1.0f, 0.0f}));
}

TEST(EdgeFilter, FadesOutWithMoreSamples) {
  // It trades a quarter of one sample in 256.
  EXPECT_EQ(filtered({pixel_of(2, 128, 128), pixel_of(2, 0, 256)}, {.samples = 256})[1],
            1.0f / 1024);
}

}  // namespace
}  // namespace shadecast
