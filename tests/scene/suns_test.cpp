#include "scene/look/suns.h"

#include <gtest/gtest.h>

namespace shadecast {
namespace {

constexpr int height = 256;
constexpr double texel_degrees = 180.0 / height;

/// A sky of 1, whose texels near a point of the equator get `added(degrees)` more.
template <class Added>
HdrImage sky_with(Added added) {
  HdrImage sky(2 * height, height);
  for (int y = 0; y < sky.height; ++y) {
    for (int x = 0; x < sky.width; ++x) {
      const double degrees = std::hypot(x - height, y - height / 2) * texel_degrees;
      sky.at(x, y) = glm::vec3(1.0f + added(degrees));
    }
  }
  return sky;
}

double radius_degrees(const Light& sun) { return glm::degrees(std::asin(sun.radius)); }

TEST(Suns, AFaintHaloDoesNotWidenASun) {
  // The halo has about 300 texels, and a tenth of the light. One disc for both would have a radius
  // of 2 degrees.
  HdrImage sky = sky_with([](double degrees) {
    return degrees == 0.0 ? 150'000.0f : degrees < 7.0 ? 50.0f : 0.0f;
  });
  const std::vector<Light> suns = take_suns(sky);
  ASSERT_GE(suns.size(), 2U);
  EXPECT_LT(radius_degrees(suns[0]), texel_degrees);
  EXPECT_NEAR(radius_degrees(suns[1]), 7.0, texel_degrees);
}

TEST(Suns, AnEvenDiscIsOneSunOfItsOwnSize) {
  // Its middle is a little brighter, so that the search starts there.
  HdrImage sky = sky_with([](double degrees) { return degrees < 5.0 ? 1000.0 - degrees : 0.0; });
  const std::vector<Light> suns = take_suns(sky);
  ASSERT_FALSE(suns.empty());
  EXPECT_NEAR(radius_degrees(suns[0]), 5.0, 0.5 * texel_degrees);
  // All but the sky's ceiling of 8 times the mean, which is 2.3% of the disc, goes to the lamp. A
  // lamp's colour is its radiance times the square of its sine.
  const double sine = std::sin(glm::radians(5.0));
  EXPECT_NEAR(suns[0].color.g / (sine * sine), 975.0, 30.0);
}

}  // namespace
}  // namespace shadecast
