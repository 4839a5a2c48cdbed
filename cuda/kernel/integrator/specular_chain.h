#pragma once

#include "kernel/integrator/shadow_rays.h"
#include "kernel/material/material_point.h"

// Under `direct` and `baked`, rays follow mirror and refraction directions deterministically
// (Whitted 1980), so they add no noise. Each surface on the way is shaded where it is.

namespace shadecast {

/// How much of a lobe one ray can stand for under `baked`.
HOST_DEVICE inline float sharpness(float roughness) {
  return smooth_step(tuning::chain_roughness_high, tuning::chain_roughness_low, roughness);
}

/// What glass lets through.
HOST_DEVICE inline glm::vec3 refracted_albedo(const Bsdf& bsdf) {
  const float cosine = saturated(glm::dot(bsdf.glossy_normal, bsdf.to_eye));
  return bsdf.glass * (1.0f - fresnel(cosine, bsdf.glass_ior)) * bsdf.glass_tint;
}

/// Light through glass is followed, and under `baked` a strong reflection too, but there only as
/// far as they are sharp. Glass that refracts also reflects a ray if that weighs over `min_fork`.
/// Returns the fraction of the base's reflection that no ray follows.
HOST_DEVICE inline float choose_specular_lobes(const Bsdf& bsdf, bool is_baked, float min_fork,
                                               SpecularLobes& lobes) {
  const float roughness = sqrtf(bsdf.base.alpha), sharp = is_baked ? sharpness(roughness) : 1.0f;
  const glm::vec3 n = bsdf.glossy_normal, albedo = bsdf.glossy_albedo();
  float followed = 0.0f;
  if (bsdf.glass > 0.0f) {
    const glm::vec3 direction = glm::refract(-bsdf.to_eye, n, 1.0f / bsdf.glass_ior);
    lobes.refracted = {sharp * refracted_albedo(bsdf), unit_or(direction, -n), roughness};
    const bool is_total = glm::dot(direction, direction) == 0.0f;
    followed = is_total || largest(albedo) > min_fork ? sharp : 0.0f;
  } else if (is_baked) {
    followed =
        sharp * smooth_step(tuning::chain_albedo_low, tuning::chain_albedo_high, largest(albedo));
  }
  if (followed > 0.0f) lobes.reflected = {followed * albedo, bsdf.base_lobe().axis, roughness};
  return 1.0f - followed;
}

/// One camera ray on its way from surface to surface. After each has been shaded, call `leave`.
/// Then, while `has_ray`, give `arrive` the hit of `ray`, until that returns true.
template <Features features>
class SpecularChain {
 public:
  struct Branch {
    Ray ray;
    Hit hit;  ///< The surface that the ray leaves, until it arrives at the next.
    glm::vec3 throughput{1.0f};
    glm::vec3 absorption{0.0f};
    float roughness = 0.0f;
    int reflections_left = 0;
  };

  Branch at;
  glm::vec3 radiance{0.0f};

  HOST_DEVICE SpecularChain(const SceneView& scene, const Ray& ray, const Hit& hit)
      : at{.ray = ray,
           .hit = hit,
           .reflections_left =
               is_traced<features>(scene) ? scene.transport.bounces : tuning::direct_reflections} {}

  /// For `choose_specular_lobes`, at the first surface.
  HOST_DEVICE static float first_min_fork(const SceneView& scene) {
    return is_traced<features>(scene) ? tuning::min_fork_throughput : far_away;
  }

  /// The same at the surface in hand.
  HOST_DEVICE float min_fork(const SceneView& scene) const {
    return may_fork(scene) ? tuning::min_fork_throughput / largest(at.throughput) : far_away;
  }

  /// Adds the light that the surface in hand sends back itself, and turns to its specular lobes.
  HOST_DEVICE void leave(const SceneView& scene, const MaterialPoint<features>& point,
                         glm::vec3 light, SpecularLobes lobes) {
    // The camera stage has blended the first surface.
    const float alpha = surfaces_ == 0 ? 1.0f : opacity<features>(scene, at.ray, at.hit);
    if (alpha < 1.0f) lobes = blended(lobes, alpha, may_fork(scene));
    // As in `path`, the ray after the last bounce finds only light, though it may pass glass.
    radiance += at.throughput * alpha * (at.reflections_left >= 0 ? light : point.emission());
    if (lobes.is_empty()) {
      at.throughput = glm::vec3(0.0f);
      return;
    }
    Branch reflected = along(lobes.reflected, point.surface);
    if (reflected.reflections_left-- < 0) reflected.throughput = glm::vec3(0.0f);
    if (largest(lobes.refracted.weight) > 0.0f) {
      if (may_fork(scene)) waiting_ = reflected;
      if (alpha == 1.0f) at.absorption = at.hit.back ? glm::vec3(0.0f) : point.material.absorption;
      at = along(lobes.refracted, point.surface);
    } else {
      at = reflected;
    }
  }

  /// Turns to the fork that waits, if the branch in hand has ended.
  HOST_DEVICE bool has_ray() {
    if (!(largest(at.throughput) > tuning::min_chain_throughput) && has_fork()) {
      at = waiting_;
      waiting_.throughput = glm::vec3(0.0f);
    }
    return largest(at.throughput) > tuning::min_chain_throughput;
  }

  HOST_DEVICE BounceRay ray(const SceneView& scene) const {
    return {at.ray, {scene.geometry, at.hit}};
  }

  /// Adds the light that the ray passes. Returns whether it has a surface to shade.
  HOST_DEVICE bool arrive(const SceneView& scene, const Camera& camera, const Hit& hit) {
    at.hit = surfaces_ < tuning::max_chain_surfaces ? hit : Hit{};
    radiance += at.throughput * light_on_the_way(scene, camera);
    if (!at.hit) {
      at.throughput = glm::vec3(0.0f);
      return false;
    }
    if (largest(at.absorption) > 0.0f) at.throughput *= glm::exp(-at.hit.distance * at.absorption);
    ++surfaces_;
    return true;
  }

 private:
  HOST_DEVICE bool has_fork() const {
    return has(features, feature::traced) && largest(waiting_.throughput) > 0.0f;
  }

  HOST_DEVICE bool may_fork(const SceneView& scene) const {
    return is_traced<features>(scene) && !has_fork() && at.reflections_left >= 0;
  }

  /// A blended surface has one straight ray for all that goes through it. Where no fork can wait,
  /// the heavier of that ray and the reflection stands for both, so that no light is lost.
  HOST_DEVICE SpecularLobes blended(SpecularLobes lobes, float alpha, bool forks) const {
    glm::vec3 reflected = alpha * lobes.reflected.weight;
    glm::vec3 passed = 1.0f - alpha + alpha * lobes.refracted.weight;
    if (!forks) {
      const glm::vec3 both = reflected + passed;
      reflected = largest(reflected) > largest(passed) ? both : glm::vec3(0.0f);
      passed = both - reflected;
    }
    lobes.reflected.weight = reflected;
    lobes.refracted = {passed, at.ray.direction};
    return lobes;
  }

  HOST_DEVICE Branch along(const SpecularLobe& lobe, const Surface& surface) const {
    return {ray_across(surface, lobe.direction), at.hit,
            at.throughput * lobe.weight,         at.absorption,
            max(at.roughness, lobe.roughness),   at.reflections_left};
  }

  /// The area lights before the hit, and the surroundings if there is none, blurred for the lobe
  /// that the ray stands for.
  HOST_DEVICE glm::vec3 light_on_the_way(const SceneView& scene, const Camera& camera) const {
    const Ray& ray = at.ray;
    glm::vec3 sum(0.0f);
    if (!at.hit) sum = scene.environment.around(camera, ray.direction, at.roughness);
    for (std::size_t i = 0; i < scene.lights.size(); ++i) {
      const Light& lamp = scene.lights[i];
      if (lamp.type != Light::Type::area) continue;
      if (at.hit && at.hit.distance < lamp.seen_from(ray.origin).plane_distance(ray.direction)) {
        continue;
      }
      sum += lamp.color * blurred_coverage(lamp, ray, ggx_alpha(at.roughness));
    }
    return sum;
  }

  Branch waiting_{.throughput = glm::vec3(0.0f)};  ///< Glass forks a ray, but only one fork waits.
  int surfaces_ = 0;                               ///< Before the one in hand.
};

}  // namespace shadecast
