#pragma once

#include "kernel/integrator/sample_bundle.h"
#include "kernel/integrator/walk.h"

namespace shadecast {

/// What a built-in material shows at a site of pixel (x, y).
template <Features features, class Tracer>
HOST_DEVICE_INLINED glm::vec3 shade_site(const SceneView& scene, const Tracer& tracer,
                                         const Camera& camera, Purpose purpose, int x, int y,
                                         ShadingSite site, PixelMemo* memo) {
  const Ray ray = camera.ray_through(site.position);
  if (!is_located(site.hit)) {
    locate<features>(scene.geometry, camera, site.position, ray, site.min_barycentric_allowed(),
                     site.hit);
  }
  const SampleContext<Tracer> context{
      scene, tracer, camera, {x, y, site.sample}, site.filter(scene.sample_filter), memo};
  return shown<features>(context, purpose, ray, site.hit);
}

/// One pixel of a pass that is `lit` or `blended`, among those that the camera `may_see`.
template <Features features, Pass pass, class Tracer>
HOST_DEVICE_INLINED Rgba8 sampled_pixel(const SceneView& scene, const Tracer& tracer,
                                        const Camera& camera, PixelKeys visibility, int x, int y) {
  constexpr Sampling sampling = sampling_of<pass>;
  constexpr bool traced = has(features, feature::traced);
  const bool baked = traced && scene.transport.integrator == Integrator::baked;
  const int samples = scene.image.samples, width = traced ? 1 : bundle_width(scene, sampling);
  PixelMemo memo;
  FilmPixel<features> film(scene.image, sampling == Sampling::lit);
  const auto shade = [&](const ShadingSite& site) {
    const glm::vec3 color = shade_site<features>(scene, tracer, camera, {sampling, pass}, x, y,
                                                 site, baked ? &memo : nullptr);
    film.add(site.weight * glm::vec4(color, 1.0f));
  };
  for (int i = 0; i < samples; i += width) {
    // The first sample may stand for the others, and the middle one of an odd number is the centre.
    const int sample = baked ? (i + samples / 2) % samples : i;
    const SampleBundle<features, Tracer> bundle{scene,      tracer,   camera,
                                                visibility, sampling, {x, y, sample}};
    film.add({0.0f, 0.0f, 0.0f, bundle.walk(width, shade)});
  }
  return film.develop(is_color(pass));
}

}  // namespace shadecast
