#include "gpu/draw.h"

#include "kernel/scene/camera_passes.h"
#include "kernel/scene/variants.h"

namespace shadecast {

void draw_passes(Stream& stream, GpuRasteriser& rasteriser,
                 const std::function<VisibilityBuffer(std::size_t, int)>& buffer_for,
                 Features features, const DrawJob& job, const PassImages& images) {
  for (const CameraPass& camera_pass : camera_passes_of(job.scene, images)) {
    std::vector<VisibilityBuffer> visibility;
    for (std::size_t view = 0; view < job.cameras.size(); ++view) {
      visibility.push_back(buffer_for(view, camera_pass.pattern.count()));
    }
    rasteriser.list(stream, job.scene, job.cameras, camera_pass.pattern, std::move(visibility),
                    [&](RasterisedViews views) {
                      with_variant(features, [&]<Features variant>() {
                        constexpr Features unlit = without_light(variant);
                        if (camera_pass.picture) draw_picture<variant>(stream, job, views, images);
                        if (camera_pass.blended) draw_blended<unlit>(stream, job, views, images);
                        if (camera_pass.centres) draw_centres<unlit>(stream, job, views, images);
                      });
                    });
  }
}

}  // namespace shadecast
