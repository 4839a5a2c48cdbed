#pragma once

#include "cpu/band.h"
#include "kernel/integrator/pixel.h"
#include "kernel/scene/variants.h"

namespace shadecast {

template <Features features, Pass pass>
void draw_sampled(const Band& band) {
  const bool has_ground = pass == picture_pass && band.scene.occlusion.ground_opacity > 0.0f;
  band.for_each_pixel(has_ground, [&](const EmbreeTracer& tracer, PixelKeys hits, int x, int y) {
    band.images.store(pass, band.pixel(x, y),
                      sampled_pixel<features, pass>(band.scene, tracer, band.camera, hits, x, y));
  });
}

/// Inlining all of a lean variant keeps its vectors in registers. The others are too large.
template <Features features>
[[gnu::flatten]] void draw_lean_picture(const Band& band) {
  draw_sampled<features, picture_pass>(band);
}

template <Features features>
void draw_picture(const Band& band) {
  if constexpr (has(feature::pbr, features)) {
    draw_lean_picture<features>(band);
  } else {
    draw_sampled<features, picture_pass>(band);
  }
}

template <Features features>
void draw_blended(const Band& band) {
  for_each_pass_on_host([&]<Pass pass>(PassTag<pass>) {
    if constexpr (sampling_of<pass> == Sampling::blended) {
      if (band.images.has(pass)) draw_sampled<features, pass>(band);
    }
  });
}

template <Features features>
void draw_centres(const Band& band) {
  band.for_each_pixel(false, [&](const EmbreeTracer& tracer, PixelKeys hits, int x, int y) {
    band.images.store_centre(band.pixel(x, y),
                             centre_hit<features>(band.scene, tracer, band.camera, hits, x, y));
  });
}

}  // namespace shadecast
