#pragma once

#include "integrator/local_shading.h"

// What a surface sends along a camera ray, under each integrator.

namespace shadecast {

template <Features features, class Tracer>
HOST_DEVICE glm::vec3 local_radiance(const SampleContext<Tracer>& context,
                                     const MaterialPoint<features>& point, glm::vec3 to_eye,
                                     Onward& onward) {
  if (point.material.model == Model::unlit) return point.emission() + point.albedo(to_eye);
  // A normal map may hold detail within the pixel.
  PixelMemo* memo = has(features, feature::traced) && point.is_pbr() && !point.material.normal_map ? context.memo : nullptr;
  glm::vec3 tint(1.0f);
  if (memo != nullptr) {
    // What a surface sends back is nearly in proportion to this; 0.04 is a dielectric's gloss.
    tint = point.base_color() + 0.04f;
    if (memo->shading.serves(point.hit, point.surface, tint)) {
      return point.emission() + memo->shading.color * (tint / memo->shading.tint);
    }
  }
  LocalShading<features, Tracer> shading(context, point);
  const glm::vec3 color = shading.color(to_eye, onward);
  if (memo != nullptr && largest(onward.weight) == 0.0f) {
    memo->shading = {{point.hit, point.surface, context.scene.surfels.spacing, shading.steady_angle()}, tint, color};
  }
  return point.emission() + color;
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
              .trace(vertex_at(point, ray), Gather::all);
      return point.emission() + light.sky + light.rest;
    }
  }
  PixelMemo* memo = has(features, feature::traced) ? context.memo : nullptr;
  // Outlines need more samples than the inside of a triangle does.
  if (memo != nullptr && scene.image.samples >= 8 && context.at.sample % 2 == 1 &&
      hit.same_primitive(memo->last.hit)) {
    return memo->last.radiance;
  }
  const glm::vec3 light = chained_radiance<features>(context, ray, hit);
  if (memo != nullptr) memo->last = {hit, light};
  return light;
}

}  // namespace shadecast
