#include "kernel/film/tone_map.h"

#include <gtest/gtest.h>

#include <limits>

namespace shadecast {
namespace {

constexpr ToneMap all_maps[] = {ToneMap::none, ToneMap::filmic, ToneMap::agx, ToneMap::neutral};

/// `expected` and `allowed` are in levels of 255.
void expect_levels(ToneMap map, glm::vec3 linear, glm::vec3 expected, float allowed) {
  const glm::vec3 shown = 255.0f * tone_mapped(map, linear);
  for (int c = 0; c < 3; ++c) EXPECT_NEAR(shown[c], expected[c], allowed) << int(map) << ", " << c;
}

TEST(ToneMap, KeepsBlackAndReachesWhite) {
  for (const ToneMap map : all_maps) {
    expect_levels(map, glm::vec3(0), glm::vec3(0), 0.01f);
    expect_levels(map, glm::vec3(100), glm::vec3(255), 0.49f);
  }
}

TEST(ToneMap, PlacesMiddleGrey) {
  // 1.055 * 0.18^(1 / 2.4) - 0.055 = 0.4614. AgX keeps middle grey, and Filmic shows it as a half.
  const glm::vec3 grey(0.18f);
  expect_levels(ToneMap::none, grey, glm::vec3(117.65f), 0.01f);
  expect_levels(ToneMap::agx, grey, glm::vec3(117.65f), 0.5f);
  expect_levels(ToneMap::filmic, grey, glm::vec3(127.5f), 0.5f);
}

TEST(ToneMap, GreyStaysGreyAndNeverDarkens) {
  constexpr float rounding = 1e-5f;  // Of the matrices' sums, times the slope of sRGB.
  for (const ToneMap map : all_maps) {
    float last = 0;
    for (int step = -16 * 16; step <= 20 * 16; ++step) {
      const glm::vec3 shown = tone_mapped(map, glm::vec3(std::exp2(step / 16.0f)));
      EXPECT_GE(shown.g, last) << int(map) << ", " << step;
      EXPECT_NEAR(shown.r, shown.g, rounding);
      EXPECT_NEAR(shown.b, shown.g, rounding);
      last = shown.g;
    }
  }
}

TEST(ToneMap, NeutralFollowsItsSpecification) {
  const auto expect_linear = [](glm::vec3 given, glm::vec3 expected) {
    const glm::vec3 shown = srgb_to_linear(tone_mapped(ToneMap::neutral, given));
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(shown[c], expected[c], 1e-5f) << c;
  };
  // Between the toe and the knee it only takes away the Fresnel reflection of 0.04.
  expect_linear({0.7f, 0.4f, 0.1f}, {0.66f, 0.36f, 0.06f});
  // In the toe it takes 0.04 - 0.04^2 / 0.16 = 0.03.
  expect_linear({0.5f, 0.2f, 0.04f}, {0.47f, 0.17f, 0.01f});
  // A peak of 1.48 becomes 1 - 0.24^2 / 0.96 = 0.94, and 1 / (1 + 0.15 * 0.54) of the colour stays.
  const float white = 0.94f * 0.081f / 1.081f;
  expect_linear({1.48f, 0.74f, 0.0f}, {0.94f, 0.47f / 1.081f + white, white});
}

TEST(ToneMap, ShowsColoursAsBlenderDoes) {
  // Blender 4.2's bytes. Half a level of the allowance is their rounding.
  expect_levels(ToneMap::filmic, {0.8287f, 0.1849f, 0.0079f}, {199, 129, 22}, 1.0f);
  expect_levels(ToneMap::agx, {0.4185f, 1.3646f, 0.1999f}, {170, 205, 148}, 1.5f);
  expect_levels(ToneMap::agx, {0.2394f, 0.049f, 1.8029f}, {136, 134, 226}, 1.5f);
  // The curve alone would give 101 for red.
  expect_levels(ToneMap::filmic, {0.101f, 15.814f, 28.302f}, {118, 255, 255}, 1.0f);
}

TEST(ToneMap, GivesADisplayValueForAnyInput) {
  using Float = std::numeric_limits<float>;
  const float values[] = {NAN, -INFINITY, -1, 0, Float::denorm_min(), 0.5f, Float::max(), INFINITY};
  for (const ToneMap map : all_maps) {
    for (const float r : values) {
      for (const float g : values) {
        const glm::vec3 shown = tone_mapped(map, {r, g, r});
        EXPECT_EQ(shown, saturated(shown)) << int(map) << ": " << r << ", " << g;
      }
    }
    EXPECT_EQ(tone_mapped(map, {NAN, 0.5f, -1}), tone_mapped(map, {0, 0.5f, 0}));
  }
}

}  // namespace
}  // namespace shadecast
