#include "gpu/draw_kernels.h"

namespace shadecast {
namespace {

using BakeTracer = BvhTracer<traced_features>;

struct SolveSurfel {
  DrawJob job;
  View<const std::uint32_t> order;
  View<Surfel> surfels;

  HOST_DEVICE void operator()(std::size_t i) const {
    surfels[order[i]] = solve_surfel<traced_features>(job.scene, BakeTracer{job.bvh}, order[i]);
  }
};

struct PoolBounce {
  DrawJob job;
  View<const std::uint32_t> order;
  View<Surfel> surfels;
  int round;

  HOST_DEVICE void operator()(std::size_t i) const {
    pool_bounce<traced_features>(job.scene, BakeTracer{job.bvh}, round, surfels[order[i]]);
  }
};

}  // namespace

template DrawLaunch draw_picture<traced_features>;

void bake_surfels(Stream& stream, const DrawJob& job, View<const std::uint32_t> order,
                  View<Surfel> surfels) {
  launch("solve surfels", stream, surfels.size(), SolveSurfel{job, order, surfels});
  for (int round = 0; round < pooling_rounds; ++round) {
    launch("pool surfels", stream, surfels.size(), PoolBounce{job, order, surfels, round});
  }
}

}  // namespace shadecast
