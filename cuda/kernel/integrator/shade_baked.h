#pragma once

#include "kernel/integrator/shadow_rays.h"

// The `baked` integrator. A point takes the exact light that it would get in the open, and scales
// it by the fractions that the bake has stored. It casts rays only for what surfels would blur:
// sharp shadows, and the glossy lobes of glossy_rays.h.

namespace shadecast {

/// A lamp's part of all light at a point that sees half of it. Noise in its penumbra shows in
/// proportion to that. `stored` is the lamp's baked visibility.
HOST_DEVICE inline float part_of_light(const Light& lamp, const Incidence& in, glm::vec3 normal,
                                       const BakedLight& baked, float stored) {
  const float own = largest(lamp.color) * in.falloff * fabsf(glm::dot(in.to_light, normal));
  return min(own / max(largest(baked.irradiance) + (0.5f - stored) * own, 1e-20f), 1.0f);
}

/// The same for its highlight on a dark surface. A low sun gives little matte light, and yet glares
/// when the camera faces it.
HOST_DEVICE inline float part_of_glare(const Light& lamp, const Incidence& in, glm::vec3 normal,
                                       glm::vec3 to_eye, const BakedLight& baked) {
  const glm::vec3 halfway = unit(in.to_light + to_eye);
  const float nv = max(glm::dot(normal, to_eye), 1e-4f);
  const float own = largest(lamp.color) * in.falloff * schlick_weight(glm::dot(to_eye, halfway)) *
                    ggx_lobe(tuning::glare_alpha, normal, halfway, in.to_light, nv);
  return own / (own + tuning::glare_albedo * largest(baked.irradiance) + 1e-20f);
}

/// The rays that a site spends on a lamp, by the lamp's number.
HOST_DEVICE inline LampRays baked_lamp_rays(const SceneView& scene, const Camera& camera,
                                            const ShadingSite& site, const Surface& surface,
                                            std::size_t index, bool lit_from_behind,
                                            const BakedLight& baked) {
  const Light& lamp = scene.lights[index];
  const bool is_stored = index < baked_lamps && !lamp.follows_camera;
  const float stored = is_stored ? baked.lamps[index] : 0.0f;
  const bool has_soft_shadow = is_stored && is_soft(lamp, surface.position);
  // Cut-out leaves are all ledges, and in the shade a thin shadow would only drown in grain.
  if (has_soft_shadow &&
      !(baked.ledge > tuning::min_ledge_weight && stored > tuning::min_ledge_visibility &&
        is_opaque(scene.material_of(site.hit)))) {
    return {.known = stored};
  }
  const Incidence in = lamp.type == Light::Type::area
                           ? rough_area_incidence(lamp, surface.position, surface.normal)
                           : round_incidence(lamp, camera, surface.position);
  float part = is_stored ? part_of_light(lamp, in, surface.normal, baked, stored) : 1.0f;
  if (lamp.from_sky && !has_soft_shadow && part < tuning::min_traced_part) {
    part = part_of_glare(lamp, in, surface.normal, camera.to_eye(surface.position), baked);
    if (part < tuning::min_traced_part) return {.known = stored};
  }
  if (!(in.falloff > 0.0f)) return {};
  if (!is_up(in, surface.normal)) return {site.tile_seed(), site.sample, lit_from_behind ? 1 : 0};

  // Where the surfels agree, a few rays check for a shadow that is thin enough to miss them.
  const bool is_settled =
      is_stored && !has_soft_shadow && min(stored, 1.0f - stored) < tuning::settled_visibility;
  RayRun run{site.sample};
  if (!is_settled && lamp.has_size())
    run = site.deal(part * tuning::penumbra_rays, scene.image.samples);
  const int per_pixel = is_settled ? tuning::min_settled_rays : tuning::min_penumbra_rays;
  const int fewest = site.is_planar ? per_pixel * site.count / joinable_samples : 1;
  return {site.tile_seed(), run.first, glm::max(run.count, glm::max(fewest, 1))};
}

/// The ambient light that apply_model.h asks for.
struct BakedAmbient {
  static constexpr bool is_baked = true;

  BakedLight light;
  glm::vec3 smooth_normal;

  /// The middle of the sky that lies over both a mapped normal's horizon and the smooth surface's.
  HOST_DEVICE glm::vec3 sky_axis(glm::vec3 normal) const {
    return unit(normal +
                smooth_normal * (tuning::sky_axis_pull * (1.0f - glm::dot(normal, smooth_normal))));
  }

  /// Over pi. A mapped normal loses the sky below the smooth surface's horizon.
  HOST_DEVICE glm::vec3 irradiance(glm::vec3 sky, glm::vec3 normal) const {
    return (sky * light.sky + light.bounced) * saturated(glm::dot(normal, smooth_normal));
  }

  /// The mean radiance of the surfaces around, without what `emitters_highlight` shows.
  HOST_DEVICE glm::vec3 radiance_of_surfaces() const {
    return light.bounced * ((1.0f - light.glow.w) / light.occluded_fraction(smooth_normal));
  }

  HOST_DEVICE float sky_visibility(const RoundLobe& lobe) const {
    // A wide lobe's mean direction is shorter than 1: a cosine lobe's is 2/3.
    const glm::vec3 mean = lobe.axis * (1.0f - lobe.roughness * lobe.roughness / 3.0f);
    const glm::vec3 diffuse = 2.0f / 3.0f * smooth_normal;
    return visibility_towards(1.0f - light.occlusion_along(diffuse), mean - diffuse);
  }

  /// From a light's mean `visibility`, that of a part of it, whose direction is `shift` from the
  /// whole light's. It is a logistic model with the slope of the stored occlusion, so a light that
  /// is wholly seen or wholly hidden stays so.
  HOST_DEVICE float visibility_towards(float visibility, glm::vec3 shift) const {
    const float mean = light.occlusion_along(2.0f / 3.0f * smooth_normal);
    const float logit =
        -glm::dot(glm::vec3(light.occlusion), shift) / (mean * (1.0f - mean) + 0.02f);
    const float seen = visibility * exponential(min(max(logit, -4.0f), 4.0f));
    // In this order no rounding takes it past 1, where its variance would have no root.
    return seen / (seen + max(1.0f - visibility, 0.0f));
  }

  /// The emitters that a point sees make one blurred lamp.
  HOST_DEVICE glm::vec3 emitters_highlight(const Bsdf& bsdf, bool of_coat) const {
    const glm::vec3 mean = glm::vec3(light.glow) / max(light.glow.w, 1e-20f);
    const glm::vec3 direction = unit(mean);
    const float blur =
        tuning::min_glow_blur + tuning::glow_blur * sqrtf(saturated(1.0f - glm::dot(mean, mean)));
    return bsdf.glossy(direction, blur, !of_coat, of_coat) * light.bounced *
           (light.glow.w / max(glm::dot(direction, smooth_normal), tuning::min_glow_cosine));
  }
};

/// Sets the rays that a whole pixel of a reflection is worth, if the pixel's light is `radiance`
/// before the exposure's `gain`. That follows how much their light would differ. `occluded` is the
/// fraction of the point's sky that surfaces fill.
HOST_DEVICE inline void plan_rays_of(GlossyLobe& lobe, float occluded, float radiance, float gain) {
  const float open = largest(lobe.guess.open), seen = min(largest(lobe.guess.seen), open);
  const float variance = seen * (open - seen) + tuning::guess_doubt * occluded * open * open;
  // A narrow lobe's rays mostly agree, and the bake's guess is best for the widest.
  const float width =
      min(sqrtf(lobe.alpha) * (1.0f / tuning::wide_roughness), 1.0f) * (1.0f - 0.5f * lobe.alpha);
  const float per_light = tuning::glossy_rays * width / (radiance + tuning::dark_pixel / gain);
  const float for_shadows = 2.0f * sqrtf(variance) * per_light, for_rest = lobe.spread * per_light;
  const bool takes_shadow_rays = !is_sharp(lobe) && for_rest < tuning::min_rays_for_rest &&
                                 largest(lobe.guess.albedo) < tuning::max_shadowed_albedo;
  const float rays = takes_shadow_rays ? min(for_shadows, tuning::max_glossy_shadow_rays)
                                       : min(for_shadows + for_rest, tuning::max_glossy_rays);
  const bool shows = gain * (open + largest(lobe.guess.rest)) > tuning::min_glossy_light;
  lobe.rays = rays >= tuning::min_glossy_rays ? rays : is_sharp(lobe) && shows ? 1.0f : 0.0f;
  lobe.takes_shadow_rays = takes_shadow_rays ? 1.0f : 0.0f;
}

}  // namespace shadecast
