#pragma once

#include "kernel/integrator/local_shading.h"

// What a surface sends along a camera ray, under each integrator.

namespace shadecast {

template <Features features, class Tracer>
HOST_DEVICE_INLINED glm::vec3 local_radiance(const SampleContext<Tracer>& context,
                                             const MaterialPoint<features>& point, glm::vec3 to_eye,
                                             Onward& onward) {
  if (point.material.model == Model::unlit) return point.emission() + point.albedo(to_eye);
  // A normal map may hold detail within the pixel.
  PixelMemo* memo = has(features, feature::traced) && point.is_pbr() && !point.material.normal_map
                        ? context.memo
                        : nullptr;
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
  if (memo != nullptr && onward.is_empty()) {
    memo->shading = {shading.steady_patch(), tint, color};
  }
  return point.emission() + color;
}

/// The area lights that a ray passes, and the surroundings if it has no hit, blurred for the lobe
/// that it stands for.
template <Features features, class Tracer>
HOST_DEVICE glm::vec3 light_along(const SampleContext<Tracer>& context, const Ray& ray,
                                  const Hit& hit, float roughness) {
  const SceneView& scene = context.scene;
  glm::vec3 sum(0.0f);
  if (!hit) sum = scene.environment.around(context.camera, ray.direction, roughness);
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    const Light& lamp = scene.lights[i];
    if (lamp.type != Light::Type::area) continue;
    if (hit && hit.distance < lamp.seen_from(ray.origin).plane_distance(ray.direction)) continue;
    sum += lamp.color *
           lobe_coverage(lamp, ray.origin,
                         ggx_cosine_lobe(ray.direction, ray.direction, ggx_alpha(roughness), 1.0f));
  }
  return sum;
}

/// A ray on its way from surface to surface.
struct Branch {
  Ray ray;
  Hit hit;
  glm::vec3 throughput{1.0f};
  glm::vec3 absorption{0.0f};
  float roughness = 0.0f;
  int reflections_left = 0;

  /// The branch that leaves this one's hit. Its own `hit` is yet to be found.
  HOST_DEVICE Branch along(const SharpLobe& lobe, const Surface& surface) const {
    return {ray_across(surface, lobe.direction),
            hit,
            throughput * lobe.weight,
            absorption,
            max(roughness, lobe.roughness),
            reflections_left};
  }
};

/// `direct` and `baked`. Each surface is shaded where it is, and rays go on through glass and off
/// mirrors. They take no chances, so there is no noise.
template <Features features>
struct Chain {
  static constexpr bool traced = has(features, feature::traced);

  Branch at;
  Branch waiting{.throughput = glm::vec3(0.0f)};  ///< Glass forks a ray, but only one fork waits.
  glm::vec3 sum{0.0f};
  int count = 0;  ///< Of the surfaces before `at`.

  HOST_DEVICE Chain(const SceneView& scene, const Ray& ray, const Hit& hit)
      : at{.ray = ray, .hit = hit, .reflections_left = traced ? scene.transport.bounces : 8} {}

  HOST_DEVICE bool may_fork() const {
    return has_none_waiting() && traced && at.reflections_left >= 0;
  }

  /// Adds what the surface at hand sends back itself, and goes on to the next, if there is one.
  template <class Tracer>
  HOST_DEVICE bool advance(const SampleContext<Tracer>& context,
                           const MaterialPoint<features>& point, glm::vec3 local, Onward onward) {
    constexpr int max_surfaces = 24;
    const SceneView& scene = context.scene;
    // The walk has blended the first surface. What goes through a later one is its only branch.
    const float alpha = count == 0 ? 1.0f : opacity<features>(scene, at.ray, at.hit);
    if (alpha < 1.0f) onward = {.refracted = {glm::vec3(1.0f - alpha), at.ray.direction}};
    // As in `path`, the ray after the last bounce finds only light, though it may pass glass.
    sum += at.throughput * alpha * (at.reflections_left >= 0 ? local : point.emission());
    if (onward.is_empty() && has_none_waiting()) return false;

    Branch reflected = at.along(onward.reflected, point.surface);
    if (reflected.reflections_left-- < 0) reflected.throughput = glm::vec3(0.0f);
    if (largest(onward.refracted.weight) > 0.0f) {
      if (may_fork()) waiting = reflected;
      if (alpha == 1.0f) at.absorption = at.hit.back ? glm::vec3(0.0f) : point.material.absorption;
      at = at.along(onward.refracted, point.surface);
    } else {
      at = reflected;
    }
    for (;; at = waiting, waiting.throughput = glm::vec3(0.0f)) {
      if (largest(at.throughput) > 0.004f) {
        at.hit = count < max_surfaces ? next_surface<features>(scene, context.tracer, at.ray,
                                                               at.hit, [](int) { return 0.0f; })
                                      : Hit{};
        sum += at.throughput * light_along<features>(context, at.ray, at.hit, at.roughness);
        if (at.hit) break;
      }
      if (has_none_waiting()) return false;
    }
    if (largest(at.absorption) > 0.0f) at.throughput *= glm::exp(-at.hit.distance * at.absorption);
    ++count;
    return true;
  }

 private:
  HOST_DEVICE bool has_none_waiting() const {
    return !traced || largest(waiting.throughput) == 0.0f;
  }
};

template <Features features, class Tracer>
HOST_DEVICE_INLINED glm::vec3 chained_radiance(SampleContext<Tracer> context, const Ray& ray,
                                               const Hit& hit) {
  for (Chain<features> chain(context.scene, ray, hit);;
       context.memo = nullptr, context.filter = {}) {
    const Branch& at = chain.at;
    const MaterialPoint<features> point(context.scene, at.ray, at.hit, context.camera,
                                        context.filter);
    Onward onward{.min_fork = chain.may_fork() ? 0.06f / largest(at.throughput) : far_away};
    const glm::vec3 local = local_radiance(context, point, -at.ray.direction, onward);
    if (!has(features, feature::glass)) return local;
    if (!chain.advance(context, point, local, onward)) return chain.sum;
  }
}

/// Unclamped.
template <Features features, class Tracer>
HOST_DEVICE_INLINED glm::vec3 radiance(const SampleContext<Tracer>& context, const Ray& ray,
                                       const Hit& hit) {
  const SceneView& scene = context.scene;
  if constexpr (has(features, feature::traced)) {
    // The other classic models are no BSDFs. They take only their ambient light from a path.
    const Model model = scene.material_of(hit).model;
    if (scene.transport.integrator == Integrator::path &&
        (model == Model::pbr || model == Model::lambert)) {
      const MaterialPoint<features> point(scene, ray, hit, context.camera, context.filter);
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
