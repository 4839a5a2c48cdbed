#include "kernel/integrator/edge_filter.h"

#include <gtest/gtest.h>

#include <vector>

namespace shadecast {
namespace {

/// A pixel whose samples show two greys in equal parts.
FilmSum halves(float first, float second, float samples = 16.0f) {
  FilmSum pixel;
  for (const float grey : {first, second}) pixel.add(samples / 2.0f, {grey, grey, grey, 1.0f});
  return pixel;
}

FilmSum plain(float grey, float samples = 16.0f) { return halves(grey, grey, samples); }

/// The green of each pixel in a picture of one row.
std::vector<float> filtered(const std::vector<FilmSum>& row, int samples = 16) {
  const ImageSettings image{.samples = samples};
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
  EXPECT_EQ(filtered({plain(4), plain(1)}), (Means{4.0f, 1.0f}));
}

TEST(EdgeFilter, AHalfCoveredPixelTradesWithBothSides) {
  // The middle's deviation is 1, which is its difference from each side. So it trades all of a
  // 48th.
  const Means found = filtered({plain(3), halves(3, 1), plain(1)});
  EXPECT_FLOAT_EQ(found[0], 3.0f - 1.0f / 48);
  EXPECT_FLOAT_EQ(found[1], 2.0f);
  EXPECT_FLOAT_EQ(found[2], 1.0f + 1.0f / 48);
}

TEST(EdgeFilter, TradesNoMoreThanTheDeviationAllows) {
  // The difference is 8, and the deviation 1.
  EXPECT_FLOAT_EQ(filtered({plain(9), halves(2, 0)})[0], 9.0f - 1.0f / 48);
}

TEST(EdgeFilter, AGlintAddsAtMostHalfToItsNeighbourAndNothingToBlack) {
  const Means found = filtered({plain(0), halves(4096, 0), plain(0.25f)});
  EXPECT_EQ(found[0], 0.0f);
  EXPECT_FLOAT_EQ(found[2], 0.375f);
}

TEST(EdgeFilter, LeavesASilhouetteAlone) {
  EXPECT_EQ(filtered({halves(4, 2), plain(1, 8)}), (Means{3.0f, 0.5f}));
}

TEST(EdgeFilter, LeavesAnUnlitSurfaceAlone) {
  FilmSum unlit;
  unlit.add(16.0f, glm::vec4(1.0f), true);
  EXPECT_EQ(filtered({halves(4, 2), unlit}), (Means{3.0f, 1.0f}));
}

TEST(EdgeFilter, LeavesSingleSamplesAloneThoughTheyHaveLayers) {
  EXPECT_EQ(filtered({halves(4, 2, 1), plain(1, 1)}, 1), (Means{3.0f, 1.0f}));
}

TEST(EdgeFilter, FadesOutWithMoreSamples) {
  EXPECT_FLOAT_EQ(filtered({halves(3, 1, 256), plain(1, 256)}, 256)[1], 1.0f + 1.0f / 48 / 16);
}

}  // namespace
}  // namespace shadecast
