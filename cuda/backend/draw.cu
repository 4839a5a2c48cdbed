#include "backend/draw.h"

#include <string>

#include "bvh/traverse.h"
#include "integrator/walk.h"
#include "runtime/launch.h"
#include "scene/variants.h"

namespace shadecast {
namespace {

template <Features features, Pass pass>
struct DrawSampled {
  DrawJob job;
  Extent extent;
  PassImages images;

  HOST_DEVICE void operator()(PixelIndex at) const {
    images.store(pass, extent.offset(at),
                 sampled_pixel<features, pass>(job.scene, BvhTracer<features>{job.bvh},
                                               job.cameras[at.view], at.x, at.y));
  }
};

template <Features features>
struct DrawCentres {
  DrawJob job;
  Extent extent;
  PassImages images;

  HOST_DEVICE void operator()(PixelIndex at) const {
    images.store_centre(extent.offset(at),
                        centre_hit<features>(job.scene, BvhTracer<features>{job.bvh},
                                             job.cameras[at.view], at.x, at.y));
  }
};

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

template <Features features>
void draw_with(Stream& stream, const DrawJob& job, const PassImages& images) {
  const Extent extent = job.extent();
  for_each_pass_on_host([&]<Pass pass>(PassTag<pass>) {
    if constexpr (sampling_of<pass> != Sampling::centre) {
      if (!images.has(pass)) return;
      constexpr Features used =
          sampling_of<pass> == Sampling::lit ? features : without_light(features);
      launch(std::string(row_of(pass).name).c_str(), stream, extent,
             DrawSampled<used, pass>{job, extent, images});
    }
  });
  if (images.has(Sampling::centre)) {
    launch("centre passes", stream, extent,
           DrawCentres<without_light(features)>{job, extent, images});
  }
}

}  // namespace

void draw_passes(Stream& stream, Features features, const DrawJob& job, const PassImages& images) {
  with_variant(features, [&]<Features variant>() { draw_with<variant>(stream, job, images); });
}

void bake_surfels(Stream& stream, const DrawJob& job, View<Surfel> surfels) {
  launch("solve surfels", stream, surfels.size(), SolveSurfel{job, surfels});
  for (int round = 0; round < pooling_rounds; ++round) {
    launch("pool surfels", stream, surfels.size(), PoolBounce{job, surfels, round});
  }
}

void make_mipmaps(Stream& stream, const TextureLayout& layout, const TextureSet& set,
                  View<Rgba8> texels) {
  layout.shrink_all(set, texels, [&](std::size_t count, const ShrinkTexel& shrink) {
    launch("mipmap", stream, count, shrink);
  });
}

}  // namespace shadecast
