#pragma once

#include "integrator/local_shading.h"

// What a surface sends along a camera ray, under each integrator.

namespace shadecast {

template <Features features, class Tracer>
HOST_DEVICE glm::vec3 local_radiance(const SampleContext<Tracer>& context,
                                     const MaterialPoint<features>& point, glm::vec3 to_eye,
                                     Onward& onward) {
  return point.emission() +
         (point.material.model == Model::unlit
              ? point.albedo(to_eye)
              : LocalShading<features, Tracer>(context, point).color(to_eye, onward));
}

/// What a ray that leaves the scene finds, blurred for the lobe that it stands for.
template <Features features, class Tracer>
HOST_DEVICE glm::vec3 distant_radiance(const SampleContext<Tracer>& context, const Ray& ray,
                                       float roughness) {
  const SceneView& scene = context.scene;
  glm::vec3 sum = scene.environment.around(context.camera, ray.direction, roughness);
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    const Light& lamp = scene.lights[i];
    if (lamp.type != Light::Type::area) continue;
    sum += lamp.color * lobe_coverage(lamp, ray.origin, ray.direction, roughness);
  }
  return sum;
}

/// `direct` and `baked`. Each surface is shaded where it is, and one ray goes on through glass or
/// off a mirror. That ray takes no chances, so there is no noise.
template <Features features, class Tracer>
HOST_DEVICE glm::vec3 chained_radiance(SampleContext<Tracer> context, Ray ray, Hit hit) {
  constexpr int most_surfaces = 12;
  const SceneView& scene = context.scene;
  int reflections_left = has(features, feature::traced) ? scene.transport.bounces : most_surfaces;
  glm::vec3 sum(0.0f), throughput(1.0f), absorption(0.0f);
  float roughness = 0.0f;
  for (int depth = 0;; ++depth) {
    const MaterialPoint<features> point(scene, ray, hit, context.camera,
                                        depth == 0 ? scene.image.samples : 1);
    Onward onward;
    const glm::vec3 to_eye =
        depth == 0 ? context.camera.to_eye(point.surface.position) : -ray.direction;
    sum += throughput * local_radiance(context, point, to_eye, onward);
    throughput *= onward.weight;
    if (!has(features, feature::glass) || !(largest(throughput) > 0.004f)) return sum;

    context.memo = nullptr;
    if (onward.refracted) absorption = hit.back ? glm::vec3(0.0f) : point.material.absorption;
    roughness = greater(roughness, onward.roughness);
    ray = ray_across(point.surface, onward.direction);
    hit = depth + 1 < most_surfaces
              ? next_surface<features>(scene, context.tracer, ray, hit, [](int) { return 0.5f; })
              : Hit{};
    if (!hit) return sum + throughput * distant_radiance<features>(context, ray, roughness);
    if (!onward.refracted && --reflections_left < 0) return sum;
    throughput *= glm::exp(-hit.distance * absorption);
  }
}

/// Unclamped.
template <Features features, class Tracer>
HOST_DEVICE glm::vec3 radiance(const SampleContext<Tracer>& context, const Ray& ray,
                               const Hit& hit) {
  const SceneView& scene = context.scene;
  if constexpr (has(features, feature::traced)) {
    // The other classic models are no BSDFs. They take only their ambient light from a path.
    const Model model = scene.material_of(hit).model;
    if (scene.transport.integrator == Integrator::path &&
        (model == Model::pbr || model == Model::lambert)) {
      const MaterialPoint<features> point(scene, ray, hit, context.camera, scene.image.samples);
      const PathLight light =
          PathTracer<features, Tracer>(scene, context.tracer, context.camera,
                                       Sequence(context.at.seed(), context.at.sample))
              .trace({hit, point.surface, point.bsdf(-ray.direction)}, true);
      return point.emission() + light.sky + light.rest;
    }
  }
  return chained_radiance<features>(context, ray, hit);
}

}  // namespace shadecast
