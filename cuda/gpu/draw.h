#pragma once

#include <functional>

#include "gpu/bvh/bvh.h"
#include "gpu/rasterise.h"
#include "gpu/runtime/extent.h"
#include "gpu/runtime/stream.h"
#include "kernel/film/pass_set.h"
#include "kernel/scene/scene_data.h"

namespace shadecast {

/// What a drawing kernel reads.
struct DrawJob {
  SceneView scene;
  Bvh bvh;
  View<const Camera> cameras;

  HOST_DEVICE Extent extent() const {
    return {scene.image.width, scene.image.height, static_cast<int>(cameras.size())};
  }
};

/// Queues one launch over the cameras for each sampled pass, and one for all `centre` passes, each
/// after the listing of their hits. `buffer_for(view, samples)` is as in `RasterChoice`.
void draw_passes(Stream& stream, GpuRasteriser& rasteriser,
                 const std::function<VisibilityBuffer(std::size_t, int)>& buffer_for,
                 Features features, const DrawJob& job, const PassImages& images);

// The launches of one variant. Three files share the variants, so that they compile side by side.
template <Features features>
void draw_picture(Stream& stream, const DrawJob& job, RasterisedViews views,
                  const PassImages& images);
template <Features features>
void draw_blended(Stream& stream, const DrawJob& job, RasterisedViews views,
                  const PassImages& images);
template <Features features>
void draw_centres(Stream& stream, const DrawJob& job, RasterisedViews views,
                  const PassImages& images);

/// Queues the solving of the scene's surfels, which it sees as `job.scene.surfels.surfels`.
void bake_surfels(Stream& stream, const DrawJob& job, View<const std::uint32_t> order,
                  View<Surfel> surfels);

}  // namespace shadecast
