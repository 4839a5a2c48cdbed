// The scenes of `doctor` must reach all the code that a user's scene can.

#include "bench/self_check.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "kernel/scene/variants.h"

namespace shadecast {
namespace {

Features features_in(const SelfCheckStage& stage) {
  return features_of(*stage.scene.shapes.geometry, *stage.scene.look, stage.scene.image);
}

TEST(SelfCheckStages, NeedEveryKernelVariant) {
  std::set<Features> chosen;
  for (const SelfCheckStage& stage : self_check_stages()) {
    with_variant(features_in(stage), [&]<Features variant>() { chosen.insert(variant); });
  }
  EXPECT_EQ(chosen, std::set<Features>(std::begin(variants), std::end(variants)));
}

TEST(SelfCheckStages, TakeEachIntegratorThroughOpaqueAndLayeredScenes) {
  const std::vector<SelfCheckStage> stages = self_check_stages();
  const auto reaches = [&](Integrator integrator, Features wanted) {
    constexpr Features that_matter = feature::layers | feature::instances | feature::many_lamps;
    return std::ranges::any_of(stages, [&](const SelfCheckStage& stage) {
      return stage.scene.look->transport.integrator == integrator &&
             (features_in(stage) & that_matter) == wanted;
    });
  };
  for (const Integrator integrator : {Integrator::direct, Integrator::baked, Integrator::path}) {
    EXPECT_TRUE(reaches(integrator, 0)) << static_cast<int>(integrator);
    EXPECT_TRUE(reaches(integrator, feature::layers)) << static_cast<int>(integrator);
  }
  EXPECT_TRUE(reaches(Integrator::direct, feature::instances));
  EXPECT_TRUE(reaches(Integrator::direct, feature::many_lamps));
}

}  // namespace
}  // namespace shadecast
