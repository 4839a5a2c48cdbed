#include "backend/draw_kernels.h"

namespace shadecast {
namespace {

using BakeTracer = BvhTracer<traced_features>;

struct SolveSurfel {
  DrawJob job;
  View<Surfel> surfels;

  HOST_DEVICE void operator()(std::size_t i) const {
    surfels[i] = solve_surfel<traced_features>(job.scene, BakeTracer{job.bvh}, i);
  }
};

struct PoolBounce {
  DrawJob job;
  View<Surfel> surfels;
  int round;

  HOST_DEVICE void operator()(std::size_t i) const {
    pool_bounce<traced_features>(job.scene, BakeTracer{job.bvh}, round, surfels[i]);
  }
};

}  // namespace

template DrawLaunch draw_picture<traced_features>;

void bake_surfels(Stream& stream, const DrawJob& job, View<Surfel> surfels) {
  launch("solve surfels", stream, surfels.size(), SolveSurfel{job, surfels});
  for (int round = 0; round < pooling_rounds; ++round) {
    launch("pool surfels", stream, surfels.size(), PoolBounce{job, surfels, round});
  }
}

}  // namespace shadecast
