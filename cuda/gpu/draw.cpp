#include "gpu/draw.h"

#include "kernel/scene/camera_passes.h"

namespace shadecast {
namespace {

/// A display's watchdog ends a launch after two seconds. The slowest GPU that we support, a T4,
/// should trace this many scattered rays in about a tenth of a second.
constexpr std::size_t max_launch_rays = std::size_t{1} << 24;

/// The rays of one pixel in a fused kernel. A camera ray counts as one even where it is rasterised.
std::size_t rays_per_pixel(const DrawJob& job, const Look& look, const CameraPass& camera_pass) {
  const std::size_t samples = camera_pass.pattern.count();
  std::size_t rays = samples;
  if (camera_pass.picture && has(direct_features, job.features)) {
    const auto shared_out = [&](std::size_t per_pixel) {
      return (per_pixel + samples - 1) / samples * samples;
    };
    rays += shared_out(std::max(look.occlusion.rays, look.occlusion.ground_rays));
    for (const Light& lamp : look.lights) {
      if (lamp.shadows) rays += shared_out(lamp.has_size() ? tuning::penumbra_rays : 1);
    }
    // Even without a shadow, a few lamps cost as much as a ray.
    rays += samples * (look.lights.size() / 8);
  }
  constexpr std::size_t usual_layers = 4;
  return has(job.features, feature::layers) ? usual_layers * rays : rays;
}

}  // namespace

void PassDrawer::draw(Stream& stream, const DrawJob& job, const Look& look,
                      std::span<const Camera> cameras, const RasterChoice& choice,
                      std::size_t raster_bytes, std::size_t waiting_bytes, WaveMemory& memory,
                      const PassImages& images) {
  for (const CameraPass& camera_pass : camera_passes_of(job.scene, images)) {
    std::vector<VisibilityBuffer> buffers;
    for (const Camera& camera : cameras) {
      buffers.push_back(choice.buffer_for(look, camera, camera_pass.pattern.count()));
    }
    const std::size_t rays_per_row = job.scene.image.width * rays_per_pixel(job, look, camera_pass);
    RunLimits limits{raster_bytes, max_launch_rays / rays_per_row};
    WaitingRows waiting;
    if (camera_pass.picture && look.transport.integrator == Integrator::baked) {
      const std::size_t width = job.scene.image.width;
      const std::size_t rows = std::min({limits.rows, cameras.size() * job.scene.image.height,
                                         waiting_bytes / (width * sizeof(FilmSum))});
      limits.rows = std::max<std::size_t>(rows, 1);
      waiting.rows = limits.rows + WaitingRows::margin;
      waiting.pixels = waiting_rows_.resize(stream, waiting.rows * width);
    }
    rasteriser_.rasterise(stream, job.scene, job.cameras, camera_pass.pattern, buffers, limits,
                          [&](const ViewRun& views) {
                            with_variant(job.features, [&]<Features variant>() {
                              constexpr Features unlit = without_light(variant);
                              if constexpr (variant == traced_features) {
                                if (camera_pass.picture)
                                  draw_waves(stream, job, memory, views, look.lights, waiting,
                                             images);
                              } else {
                                if (camera_pass.picture)
                                  draw_picture<variant>(stream, job, views, images);
                              }
                              if (camera_pass.blended)
                                draw_blended<unlit>(stream, job, views, images);
                              if (camera_pass.centres)
                                draw_centres<unlit>(stream, job, views, images);
                            });
                          });
  }
}

}  // namespace shadecast
