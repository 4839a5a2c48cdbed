// Lamps and the panorama draw directions with the density that a BSDF's ray finds for them.

#include <glm/gtc/matrix_transform.hpp>

#include "kernel/light/environment.h"
#include "kernel/light/lamp.h"
#include "kernel/scene/host_memory.h"
#include "sampling/chi_squared.h"
#include "scene/look/panorama.h"

namespace shadecast {
namespace {

constexpr glm::vec3 lit_point(0.1f, -0.2f, 0.3f);
/// A direction that rounds over a lamp's rim or a texel's border has another pdf than its sample.
/// This allows that for one sample in 10,000.
constexpr int max_on_a_border = 20;

/// Room for a direction that has been rounded to floats.
bool is_close(float a, float b) { return std::abs(a - b) <= 1e-3f * std::abs(b); }

/// The cone around `axis` must hold the lamp.
void expect_lamp_follows_its_pdf(const Light& light, glm::vec3 axis, double half_angle) {
  const Camera camera{};
  int misreported = 0;
  const auto sample = [&](glm::vec3 u) -> std::optional<glm::vec3> {
    const LampSample drawn = sample_lamp(light, camera, lit_point, {u.x, u.y});
    const LampSample met = lamp_along(light, camera, lit_point, drawn.to_light);
    const bool agrees = drawn.strength > 0.0f && is_close(met.pdf, drawn.pdf) &&
                        is_close(met.strength, drawn.strength) &&
                        is_close(met.distance, drawn.distance);
    misreported += agrees ? 0 : 1;
    return drawn.to_light;
  };
  const auto pdf = [&](glm::vec3 direction) {
    return lamp_along(light, camera, lit_point, direction).pdf;
  };
  EXPECT_TRUE(follows_its_pdf({sample, pdf, axis, half_angle}));
  EXPECT_LE(misreported, max_on_a_border);
}

TEST(LampSampling, ASunsDisc) {
  const glm::vec3 to_light = glm::normalize(glm::vec3(1.0f, 2.0f, 3.0f));
  for (const float sine : {0.005f, 0.6f}) {
    SCOPED_TRACE(sine);
    expect_lamp_follows_its_pdf({.to_light = to_light, .radius = sine}, to_light,
                                1.2 * std::asin(sine));
  }
}

TEST(LampSampling, ThePointLampsAndTheSpotsSphere) {
  const glm::vec3 offset(2.0f, -1.0f, 2.0f);  // Of length 3.
  for (const Light::Type type : {Light::Type::point, Light::Type::spot}) {
    for (const float radius : {0.1f, 2.5f}) {
      SCOPED_TRACE(radius);
      expect_lamp_follows_its_pdf(
          {.type = type, .inverse_square = true, .position = lit_point + offset, .radius = radius},
          offset, 1.2 * std::asin(radius / 3.0));
    }
  }
}

TEST(LampSampling, ARectangleThatIsNearOrFarOrAside) {
  // Its half diagonal is under 1.2, and it shines along -Z.
  const auto lamp_at = [](glm::vec3 offset) {
    return Light{.type = Light::Type::area,
                 .position = lit_point + offset,
                 .across = {0.0f, 0.6f, 0.0f},
                 .up = {1.0f, 0.0f, 0.0f}};
  };
  expect_lamp_follows_its_pdf(lamp_at({0.3f, 0.1f, 0.3f}), {0.0f, 0.0f, 1.0f}, pi / 2.0);
  for (const glm::vec3 offset : {glm::vec3(1.0f, 2.0f, 20.0f), glm::vec3(2.0f, 1.0f, 1.0f)}) {
    SCOPED_TRACE(offset.z);
    expect_lamp_follows_its_pdf(lamp_at(offset), offset, std::asin(1.2 / glm::length(offset)));
  }
}

TEST(LampSampling, ALampWithoutSizeHasOneDirectionThatNoRayMeets) {
  const glm::vec3 above(0.0f, 0.0f, 1.0f);
  for (const Light::Type type : {Light::Type::directional, Light::Type::point, Light::Type::spot}) {
    const Light light{.type = type, .to_light = above, .position = lit_point + above};
    const LampSample drawn = sample_lamp(light, {}, lit_point, {0.3f, 0.8f});
    EXPECT_LT(glm::distance(drawn.to_light, above), 1e-6f);  // A few float ulps.
    EXPECT_GT(drawn.strength, 0.0f);
    EXPECT_EQ(drawn.pdf, 0.0f);
    EXPECT_EQ(lamp_along(light, {}, lit_point, above).strength, 0.0f);
  }
}

TEST(EnvironmentSampling, ATurnedPanoramaWithASunAndABlackGround) {
  HdrImage image(20, 10);
  for (int y = 0; y < 6; ++y) {
    for (int x = 0; x < 20; ++x) image.pixels[20 * y + x] = glm::vec3(0.2f + 0.1f * x, 0.5f, 0.3f);
  }
  image.pixels[20 * 3 + 6] = glm::vec3(15.0f);
  const PanoramaImage panorama = prepare_panorama(image, Integrator::path, false);
  EnvironmentView sky;
  sky.to_panorama = glm::rotate(glm::mat4(1.0f), 0.7f, glm::vec3(1.0f, 2.0f, 0.5f));
  sky.levels = HostMemory::view(panorama.levels);
  sky.texels = HostMemory::view(panorama.texels);
  sky.cdf = HostMemory::view(panorama.cdf);

  int misreported = 0;
  const auto sample = [&](glm::vec3 u) {
    const SkySample chosen = sky.sample({u.x, u.y});
    misreported += is_close(sky.along(chosen.direction, true).pdf, chosen.pdf) ? 0 : 1;
    return chosen.direction;
  };
  const auto pdf = [&](glm::vec3 direction) { return sky.along(direction, true).pdf; };
  // The density has a pole of 1 / sine there, which the cells' own sine cancels.
  const glm::vec3 zenith = glm::vec3(0.0f, 1.0f, 0.0f) * sky.to_panorama;
  EXPECT_TRUE(follows_its_pdf({sample, pdf, zenith}));
  EXPECT_LE(misreported, max_on_a_border);
}

}  // namespace
}  // namespace shadecast
