#pragma once

#include <functional>
#include <span>

#include "gpu/bvh/bvh.h"
#include "gpu/rasterise.h"
#include "gpu/runtime/extent.h"
#include "gpu/waiting_rows.h"
#include "kernel/film/pass_set.h"
#include "kernel/scene/raster_choice.h"
#include "kernel/wavefront/queue.h"

namespace shadecast {

/// What a drawing kernel reads.
struct DrawJob : Frame {
  Bvh bvh;

  HOST_DEVICE Extent extent() const {
    return {scene.image.width, scene.image.height, static_cast<int>(cameras.size())};
  }
};

/// What a renderer's wavefronts work in.
struct WaveMemory {
  std::size_t budget = 0;  ///< For the arena. Only a single item that needs more gets more.
  DeviceBuffer<std::byte> arena;
  PinnedBuffer counts;
};

/// Draws the passes of looks without users' shaders.
class PassDrawer {
 public:
  /// `cameras` and `look` are the host's copies of what `job` holds. The visibility buffers take at
  /// most `raster_bytes`, and the pixels that wait for the filters `waiting_bytes`.
  void draw(Stream& stream, const DrawJob& job, const Look& look, std::span<const Camera> cameras,
            const RasterChoice& choice, std::size_t raster_bytes, std::size_t waiting_bytes,
            WaveMemory& memory, const PassImages& images);

 private:
  GpuRasteriser rasteriser_;
  DeviceBuffer<FilmSum> waiting_rows_;
};

// The fused kernels of one variant. Two files share the variants, so that they compile side by
// side.
template <Features features>
void draw_picture(Stream& stream, const DrawJob& job, const ViewRun& views,
                  const PassImages& images);
template <Features features>
void draw_blended(Stream& stream, const DrawJob& job, const ViewRun& views,
                  const PassImages& images);
template <Features features>
void draw_centres(Stream& stream, const DrawJob& job, const ViewRun& views,
                  const PassImages& images);

/// Draws the picture of `traced_features` as a wavefront. `lights` is the host's copy of the
/// scene's. The runs of a view must come from the top down.
void draw_waves(Stream& stream, const DrawJob& job, WaveMemory& memory, const ViewRun& views,
                std::span<const Light> lights, const WaitingRows& waiting,
                const PassImages& images);

/// Fills the arrays that the job sees as `scene.surfels.surfels` and `scene.ground_map.texels`.
void bake(Stream& stream, const DrawJob& job, WaveMemory& memory, View<Surfel> surfels,
          View<GroundLight> ground);

}  // namespace shadecast
