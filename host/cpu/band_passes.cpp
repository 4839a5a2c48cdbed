// The passes that need no light cast no rays but the camera's, so each pixel is drawn by itself.

#include "cpu/band.h"
#include "kernel/integrator/fused.h"

namespace shadecast {
namespace {

template <class Draw>
void with_unlit_variant(const Band& band, const Draw& draw) {
  if (has(band.frame.features, feature::layers)) {
    draw.template operator()<without_light(feature::layers)>();
  } else {
    draw.template operator()<without_light(0)>();
  }
}

}  // namespace

void draw_blended(const Band& band) {
  for_each_pass_on_host([&]<Pass pass>(PassTag<pass>) {
    if constexpr (sampling_of<pass> == Sampling::blended) {
      if (!band.images.has(pass)) return;
      with_unlit_variant(band, [&]<Features features>() {
        band.for_each_pixel(false, [&](const EmbreeTracer& tracer, PixelKeys keys, int x, int y) {
          band.images.store(
              pass, band.pixel(x, y),
              sampled_pixel<features, pass>(band.scene, tracer, band.camera, keys, x, y));
        });
      });
    }
  });
}

void draw_centres(const Band& band) {
  with_unlit_variant(band, [&]<Features features>() {
    band.for_each_pixel(false, [&](const EmbreeTracer& tracer, PixelKeys keys, int x, int y) {
      band.images.store_centre(band.pixel(x, y),
                               centre_hit<features>(band.scene, tracer, band.camera, keys, x, y));
    });
  });
}

}  // namespace shadecast
