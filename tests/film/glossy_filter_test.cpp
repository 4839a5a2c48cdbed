#include "kernel/integrator/glossy_filter.h"

#include <gtest/gtest.h>

#include <functional>

#include "kernel/integrator/shade_baked.h"

namespace shadecast {
namespace {

/// One pixel wide in the scene, so that a pixel's position is its coordinates.
const Camera camera{.pixel_size = {1.0f, 1.0f}, .orthographic = true};

/// A whole pixel of one sample. Its 8 rays found `rest`, and a quarter of the lights.
GlossyRecord record_of(glm::vec3 position, float albedo, float rest,
                       glm::vec3 normal = {0.0f, 0.0f, 1.0f}) {
  const ShadingSite site{.weight = 1.0f, .count = 1};
  const GlossyLobe lobe{{glm::vec3(albedo), glm::vec3(2.0f * albedo)}, normal, 0.25f};
  GlossyRecord record;
  record.add_lobe(site, position, lobe);
  record.add_rays(site, lobe, {glm::vec3(8.0f * rest), 4.0f, 16.0f, 8.0f}, 8, 8.0f);
  record.normalise();
  record.trust = 0.0f;
  return record;
}

float filtered(const std::function<GlossyRecord(int, int)>& record_at) {
  GlossyRecord other;
  const auto neighbour = [&](int dx, int dy) { return &(other = record_at(dx, dy)); };
  return with_filtered_gloss({0.0f, 0.0f, 0.0f, 1.0f}, record_at(0, 0), camera, neighbour).g;
}

TEST(GlossyFilter, KeepsATextureSharp) {
  // Only the middle is dark. It shows its albedo of 0.1, times 0.3 and a quarter of 2.
  const float light = filtered([](int x, int y) {
    return record_of({x, y, 0}, x == 0 && y == 0 ? 0.1f : 0.9f, 0.3f);
  });
  EXPECT_NEAR(light, 0.1f * (0.3f + 0.5f), 1e-6f);
}

TEST(GlossyFilter, TakesAwayGrain) {
  // The weights are (1 - d^2 / 9)^2. In 81sts, the even squares of a chequerboard have
  // 81 + 4 * 49 + 4 * 25 = 377, and the odd ones 4 * 64 + 8 * 16 = 384.
  const float light = filtered([](int x, int y) {
    return record_of({x, y, 0}, 1.0f, (x + y) % 2 == 0 ? 1.0f : 0.0f);
  });
  EXPECT_NEAR(light, 377.0f / 761.0f + 0.5f, 1e-6f);
}

TEST(GlossyFilter, StopsAtAStepAndAtACrease) {
  // The bright side would otherwise weigh 30%. A step of 20 pixels leaves 1 / 101^2 of that, and a
  // right angle 1 / (1 + 2 / 0.3^2)^2, which is under 0.2%.
  const float by_step = filtered([](int x, int y) {
    return x > 0 ? record_of({x, y, 20}, 1.0f, 1.0f) : record_of({x, y, 0}, 1.0f, 0.0f);
  });
  EXPECT_NEAR(by_step, 0.5f, 1e-4f);
  const float by_crease = filtered([](int x, int y) {
    return x > 0 ? record_of({x, y, 0}, 1.0f, 1.0f, {1, 0, 0}) : record_of({x, y, 0}, 1.0f, 0.0f);
  });
  EXPECT_NEAR(by_crease, 0.5f, 1e-3f);
}

TEST(GlossyGuess, ALightThatIsWhollySeenStaysExactlySo) {
  // Anything over 1 would make the variance negative, and the number of rays a matter of rounding.
  const BakedAmbient ambient{{.occlusion = {0.3f, 0.0f, 0.0f, 0.1f}}, {0.0f, 0.0f, 1.0f}};
  for (int step = -50; step <= 50; ++step) {
    EXPECT_EQ(ambient.visibility_towards(1.0f, {0.02f * step, 0.0f, 0.0f}), 1.0f) << step;
  }
}

TEST(RayRuns, ATileDealsEachNumberOnce) {
  for (const float rays : {0.5f, 2.0f, 32.0f}) {
    std::vector<int> dealt(static_cast<std::size_t>(64 * 64 * rays));
    for (int pixel = 0; pixel < 64 * 64; ++pixel) {
      for (int sample = 0; sample < 9; sample += 3) {
        const ShadingSite site{
            .position = {64.5f + pixel % 64, 0.5f + (pixel >> 6)}, .sample = sample, .count = 3};
        const RayRun run = site.deal(rays, 9);
        for (int i = 0; i < run.count; ++i) ++dealt.at(run.first + i);
      }
    }
    EXPECT_EQ(dealt, std::vector<int>(dealt.size(), 1)) << rays;
  }
}

}  // namespace
}  // namespace shadecast
