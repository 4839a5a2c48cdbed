#pragma once

#include <string>

#include "gpu/bvh/traverse.h"
#include "gpu/draw.h"
#include "gpu/runtime/launch.h"
#include "kernel/integrator/fused.h"
#include "kernel/scene/variants.h"

namespace shadecast {

/// The least of the three steps in occupancy at which an opaque variant spills nothing. The others
/// would spill at any.
constexpr int registers_for(Features features) {
  if (features == 0 || has(features, feature::layers)) return 128;
  return features == opaque_features ? 255 : 168;
}

template <Features features, Pass pass>
struct DrawSampled {
  static constexpr int registers = registers_for(features);

  DrawJob job;
  ViewRun views;
  PassImages images;

  HOST_DEVICE_INLINED void operator()(PixelIndex at) const {
    at.view += views.first;
    at.y += views.top;
    const VisibilityBuffer& visibility = views.visibility(at.view);
    const Camera& camera = job.cameras[at.view];
    const bool sees = camera.may_see(at.x, at.y);
    const PixelKeys hits = sees ? visibility.at(at.x, at.y) : PixelKeys{};
    constexpr bool lit = sampling_of<pass> == Sampling::lit;
    const bool has_ground = lit && job.scene.occlusion.ground_opacity > 0.0f;
    images.store(pass, job.extent().offset(at),
                 sees && (has_ground || !hits.sees_nothing(visibility.samples))
                     ? sampled_pixel<features, pass>(job.scene, BvhTracer<features>{job.bvh},
                                                     camera, hits, at.x, at.y)
                 : lit ? job.scene.empty_pixel
                       : Rgba8{});
  }
};

template <Features features>
struct DrawCentres {
  static constexpr int registers = registers_for(features);

  DrawJob job;
  ViewRun views;
  PassImages images;

  HOST_DEVICE_INLINED void operator()(PixelIndex at) const {
    at.view += views.first;
    at.y += views.top;
    const VisibilityBuffer& visibility = views.visibility(at.view);
    const Camera& camera = job.cameras[at.view];
    const PixelKeys hits = camera.may_see(at.x, at.y) ? visibility.at(at.x, at.y) : PixelKeys{};
    images.store_centre(
        job.extent().offset(at),
        centre_hit<features>(job.scene, BvhTracer<features>{job.bvh}, camera, hits, at.x, at.y));
  }
};

inline Extent extent_of(const DrawJob& job, const ViewRun& views) {
  return {job.scene.image.width, views.bottom - views.top, views.count};
}

template <Features features>
void draw_picture(Stream& stream, const DrawJob& job, const ViewRun& views,
                  const PassImages& images) {
  launch("color", stream, extent_of(job, views),
         DrawSampled<features, picture_pass>{job, views, images});
}

template <Features features>
void draw_blended(Stream& stream, const DrawJob& job, const ViewRun& views,
                  const PassImages& images) {
  for_each_pass_on_host([&]<Pass pass>(PassTag<pass>) {
    if constexpr (sampling_of<pass> == Sampling::blended) {
      if (!images.has(pass)) return;
      launch(std::string(row_of(pass).name).c_str(), stream, extent_of(job, views),
             DrawSampled<features, pass>{job, views, images});
    }
  });
}

template <Features features>
void draw_centres(Stream& stream, const DrawJob& job, const ViewRun& views,
                  const PassImages& images) {
  launch("centre passes", stream, extent_of(job, views), DrawCentres<features>{job, views, images});
}

using DrawLaunch = void(Stream&, const DrawJob&, const ViewRun&, const PassImages&);

}  // namespace shadecast
