// The test itself, on a sampler whose density is known: cos / pi (Malley's method).

#include "sampling/chi_squared.h"

namespace shadecast {
namespace {

constexpr float half_turn = std::numbers::pi_v<float>;

/// Claims the density `scale` * (n + 1) cos^n / 2 pi, which is right for a scale and an n of 1.
DirectionSampler cosine_sampler(float scale, float n) {
  return {
      [](glm::vec3 u) {
        const float radius = std::sqrt(u.x), angle = 2.0f * half_turn * u.y;
        return glm::vec3(radius * std::cos(angle), radius * std::sin(angle), std::sqrt(1.0f - u.x));
      },
      [=](glm::vec3 direction) {
        return scale * (n + 1.0f) * std::pow(std::max(direction.z, 0.0f), n) / (2.0f * half_turn);
      }};
}

TEST(ChiSquared, AcceptsTheRightPdf) { EXPECT_TRUE(follows_its_pdf(cosine_sampler(1.0f, 1.0f))); }

TEST(ChiSquared, RejectsAPdfOfTheWrongSizeOrShape) {
  EXPECT_FALSE(follows_its_pdf(cosine_sampler(1.04f, 1.0f)));
  EXPECT_FALSE(follows_its_pdf(cosine_sampler(0.96f, 1.0f)));
  EXPECT_FALSE(follows_its_pdf(cosine_sampler(1.0f, 1.1f)));
}

TEST(ChiSquared, RejectsASamplerThatGivesNothing) {
  EXPECT_FALSE(
      follows_its_pdf({[](glm::vec3) { return std::nullopt; }, [](glm::vec3) { return 0.0f; }}));
}

}  // namespace
}  // namespace shadecast
