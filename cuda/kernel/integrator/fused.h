#pragma once

#include "kernel/integrator/camera/sample_bundle.h"
#include "kernel/integrator/camera/walk.h"
#include "kernel/integrator/occlusion.h"
#include "kernel/integrator/shade.h"

// A scheduler without queues: one pixel goes through all stages, and each ray is traced as soon as
// it is made. `direct` casts few rays, and they stay together, so a GPU draws it in this way. So do
// both processors for the passes that need no light.

namespace shadecast {

template <Features features, class Tracer>
HOST_DEVICE float trace_lamp_rays(const SceneView& scene, const Tracer& tracer,
                                  const Camera& camera, const SurfacePoint& at, const Light& lamp,
                                  const LampRays& rays, const RayStarts& starts = {}) {
  if (rays.count == 0) return rays.known;
  MeanVisibility visibility;
  NOT_UNROLLED
  for (int i = 0; i < (has(features, feature::soft_lights) ? rays.count : 1); ++i) {
    float weight = 0.0f;
    ShadowRay ray = lamp_shadow_ray<features>(scene, camera, at, lamp, rays.seed, rays.first + i,
                                              i == 0, weight);
    if (has(features, feature::traced)) ray.move_start(starts.offset(scene.pattern, i));
    const float seen = transmittance<features>(scene, tracer, ray);
    if (!has(features, feature::soft_lights)) return seen;
    visibility.add(weight, seen);
  }
  return visibility.mean();
}

/// The fraction of the sky that a point sees.
template <Features features, class Tracer>
HOST_DEVICE float trace_occlusion_rays(const SceneView& scene, const Tracer& tracer,
                                       const ShadingSite& site, const SurfacePoint& at) {
  const int count = has(features, feature::occlusion) ? occlusion_ray_count(scene, site) : 0;
  float open = 0.0f;
  for (int i = 0; i < count; ++i) {
    open +=
        transmittance<features>(scene, tracer, occlusion_ray<features>(scene, site, at, i, count));
  }
  return count > 0 ? open / count : 1.0f;
}

/// The opacity of the ground at a site that has no hit.
template <Features features, class Tracer>
HOST_DEVICE float trace_ground(const SceneView& scene, const Tracer& tracer, const Camera& camera,
                               const ShadingSite& site) {
  SurfacePoint at;
  if (!meets_ground(scene, camera.ray_through(site.position), at.surface)) return 0.0f;
  const float open = has_ground_map<features>(scene)
                         ? 1.0f
                         : trace_occlusion_rays<features>(scene, tracer, site, at);
  return ground_shadow<features>(scene, camera, site, at.surface, open, [&](std::size_t i) {
    const Light& lamp = scene.lights[i];
    return trace_lamp_rays<features>(
        scene, tracer, camera, at, lamp,
        lamp_rays<features>(scene, camera, site, at.surface, lamp, false));
  });
}

/// Takes a chain on to its next surface, if it has one.
template <Features features, class Tracer>
HOST_DEVICE bool trace_chain(const SceneView& scene, const Tracer& tracer, const Camera& camera,
                             SpecularChain<features>& chain) {
  while (chain.has_ray()) {
    if (chain.arrive(scene, camera, intersect<features>(scene, tracer, chain.ray(scene)))) {
      return true;
    }
  }
  return false;
}

/// Under `direct`, with at most `few_lamps` if any casts shadows. Unclamped.
template <Features features, class Tracer>
HOST_DEVICE_INLINED glm::vec3 direct_radiance(const SceneView& scene, const Tracer& tracer,
                                              const Camera& camera, const ShadingSite& site,
                                              const Ray& ray) {
  FilterWidth filter = site.filter<features>(scene);
  for (SpecularChain<features> chain(scene, ray, site.hit);; filter = {}) {
    const MaterialPoint<features> point(scene, chain.at.ray, chain.at.hit, camera, filter);
    // All rays come first, since a GPU has too few registers to hold a BSDF while it walks the BVH.
    float visibility[few_lamps];
    Illumination light{visibility};
    if (scene.has_shadows && point.material.model != Model::unlit) {
      const SurfacePoint at{point.hit, point.surface};
      light.open = trace_occlusion_rays<features>(scene, tracer, site, at);
      for (std::size_t i = 0; i < scene.lights.size(); ++i) {
        const Light& lamp = scene.lights[i];
        if (!takes_shadow(point.material, lamp)) continue;
        const LampRays rays = lamp_rays<features>(scene, camera, site, at.surface, lamp,
                                                  takes_light_from_behind(point.material));
        visibility[i] = trace_lamp_rays<features>(scene, tracer, camera, at, lamp, rays);
      }
    }
    const Shaded shaded =
        shade_point(scene, camera, point, -chain.at.ray.direction, light, far_away);
    if (!has(features, feature::glass)) return shaded.radiance;
    chain.leave(scene, point, shaded.radiance, shaded.specular);
    if (!trace_chain(scene, tracer, camera, chain)) return chain.radiance;
  }
}

/// One pixel of a pass that is `lit` or `blended`, among those that the camera `may_see`.
template <Features features, Pass pass, class Tracer>
HOST_DEVICE_INLINED Rgba8 sampled_pixel(const SceneView& scene, const Tracer& tracer,
                                        const Camera& camera, PixelKeys keys, int x, int y) {
  constexpr Sampling sampling = sampling_of<pass>;
  FilmPixel<features> film(scene.image, sampling == Sampling::lit);
  const auto shade = [&](ShadingSite site) {
    const Ray ray = camera.ray_through(site.position);
    locate_site<features>(scene.geometry, camera, ray, site);
    glm::vec3 color;
    if constexpr (sampling == Sampling::lit) {
      color = clamped<features>(scene, direct_radiance<features>(scene, tracer, camera, site, ray));
    } else {
      color = unlit<features>({sampling, pass},
                              {scene, ray, site.hit, camera, site.filter<features>(scene)},
                              -ray.direction);
    }
    film.add(site.weight * glm::vec4(color, 1.0f));
  };
  const auto shade_ground = [&](const ShadingSite& site) {
    film.add({0.0f, 0.0f, 0.0f, site.weight * trace_ground<features>(scene, tracer, camera, site)});
  };
  const SampleBundles<features, sampling, Tracer> samples{scene, tracer, camera, keys, {x, y}};
  samples.for_each_site(0, scene.image.samples, shade, shade_ground);
  return film.develop(is_color(pass));
}

}  // namespace shadecast
