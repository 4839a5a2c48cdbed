#include "batch/run/gpu_share.h"

#include <gtest/gtest.h>

namespace shadecast {
namespace {

constexpr std::size_t gigabyte = 1'000'000'000;

TEST(GpuShare, RenderersOfHalfAGigabyteTakeHalfOfWhatIsFree) {
  EXPECT_EQ(gpu_renderers_for(7 * gigabyte, 1), 7);
  EXPECT_EQ(gpu_renderers_for(3 * gigabyte - 1, 1), 2);
}

TEST(GpuShare, WorkersOnOneGpuDivideIt) { EXPECT_EQ(gpu_renderers_for(7 * gigabyte, 2), 3); }

TEST(GpuShare, AWorkerHasOneToEightRenderers) {
  EXPECT_EQ(gpu_renderers_for(0, 4), 1);
  EXPECT_EQ(gpu_renderers_for(80 * gigabyte, 1), 8);
}

}  // namespace
}  // namespace shadecast
