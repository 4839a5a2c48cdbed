#pragma once

#include "kernel/integrator/shadow_rays.h"

// The `baked` integrator. A point takes the exact light that it would get in the open, and scales
// it by the fractions that the bake has stored. It casts rays only for what surfels would blur:
// sharp shadows, and the mirror directions of sharp lobes.

namespace shadecast {

/// The rays that a site spends on a lamp, by the lamp's number.
HOST_DEVICE inline LampRays baked_lamp_rays(const SceneView& scene, const Camera& camera,
                                            const ShadingSite& site, const Surface& surface,
                                            std::size_t index, bool lit_from_behind,
                                            const BakedLight& baked) {
  const Light& lamp = scene.lights[index];
  int rays_per_pixel = tuning::penumbra_rays;
  if (index < baked_lamps && !lamp.follows_camera) {
    const float stored = baked.lamps[index];
    if (is_soft(lamp, surface.position)) return {.known = stored};
    // Where the surfels agree, one ray checks for a shadow that is thin enough to miss them.
    if (min(stored, 1.0f - stored) < tuning::settled_visibility) rays_per_pixel = 1;
  }
  return lamp_rays<traced_features>(scene, camera, site, surface, lamp, lit_from_behind,
                                    rays_per_pixel);
}

/// Of the light that a glossy lobe would gather in the open: the fraction that it surely gets, and
/// the fraction that it gets if its mirror ray is clear.
struct LobeVisibility {
  float sure;
  float if_clear;
};

/// The ambient light that apply_model.h asks for.
struct BakedAmbient {
  static constexpr bool is_baked = true;

  BakedLight light;
  glm::vec3 smooth_normal;

  /// Over pi. A mapped normal loses the sky below the smooth surface's horizon.
  HOST_DEVICE glm::vec3 irradiance(glm::vec3 sky, glm::vec3 normal) const {
    return (sky * light.sky + light.bounced) * saturated(glm::dot(normal, smooth_normal));
  }

  /// The mean radiance of the surfaces around, without what `emitters_highlight` shows.
  HOST_DEVICE glm::vec3 radiance_of_surfaces() const {
    return light.bounced * ((1.0f - light.glow.w) / light.occluded_fraction(smooth_normal));
  }

  HOST_DEVICE LobeVisibility sky_visibility(const CosineLobe& lobe) const {
    return split(1.0f - occluded(lobe), lobe);
  }

  /// For an area light that fills `form_factor` of the point's sky. The larger it is, the less its
  /// mean `visibility` says about the part that the lobe sees.
  HOST_DEVICE LobeVisibility lamp_visibility(float visibility, float form_factor,
                                             const CosineLobe& lobe) const {
    // Where nearly all or none of the lamp is seen, what the lobe meets lies behind it.
    const float by_lobe =
        saturated(1.5f * form_factor) * saturated(4.0f * min(visibility, 1.0f - visibility));
    const LobeVisibility shadowed =
        split(glm::mix(visibility, 1.0f - occluded(lobe), by_lobe), lobe);
    const bool is_open = visibility > 1.0f - tuning::settled_visibility;
    return {is_open ? visibility : shadowed.sure, is_open ? 0.0f : shadowed.if_clear};
  }

  /// The emitters that a point sees make one blurred lamp.
  HOST_DEVICE glm::vec3 emitters_highlight(const Bsdf& bsdf) const {
    const glm::vec3 mean = glm::vec3(light.glow) / max(light.glow.w, 1e-20f);
    const glm::vec3 direction = unit(mean);
    const float blur =
        tuning::min_glow_blur + tuning::glow_blur * sqrtf(saturated(1.0f - glm::dot(mean, mean)));
    return bsdf.glossy(direction, blur) * light.bounced *
           (light.glow.w / max(glm::dot(direction, smooth_normal), tuning::min_glow_cosine));
  }

 private:
  /// The fraction of a lobe that meets a surface, as far as the surfels know.
  HOST_DEVICE float occluded(const CosineLobe& lobe) const {
    // A wide lobe's mean direction is shorter than 1: a cosine lobe's is 2/3.
    return light.occlusion_along(lobe.axis * (1.0f - lobe.roughness * lobe.roughness / 3.0f));
  }

  /// The sharper a lobe, the more one ray says about it, and the less the bake does.
  HOST_DEVICE static LobeVisibility split(float baked, const CosineLobe& lobe) {
    const float by_ray = smooth_step(tuning::mirror_ray_roughness_high,
                                     tuning::mirror_ray_roughness_low, lobe.roughness);
    return {baked * (1.0f - by_ray), by_ray};
  }
};

HOST_DEVICE inline ShadowRay mirror_shadow_ray(const SceneView& scene, const SurfacePoint& at,
                                               const MirrorRay& mirror) {
  Ray ray = ray_across(at.surface, mirror.direction);
  ray.far = max(mirror.reach, 0.0f);
  return {ray, {scene.geometry, at.hit}, tuning::mirror_ray_glass};
}

}  // namespace shadecast
