#pragma once

#include "kernel/integrator/state.h"
#include "kernel/material/opacity.h"

// The rays that leave a surface towards a lamp or the sky.

namespace shadecast {

/// A ray that starts just off the face, on the side that it goes to.
HOST_DEVICE inline Ray ray_across(const Surface& surface, glm::vec3 direction) {
  const float side = glm::dot(surface.face_normal, direction) > 0.0f ? 1.0f : -1.0f;
  return {surface.position + side * surface.uncertainty * surface.face_normal, direction};
}

/// A ray from a surface that meets neither the surface itself nor, where its shading normal faces
/// the way of the ray, the flat faces that stand in for a smooth shape.
template <Features features>
HOST_DEVICE ShadowRay shadow_ray_from(const SceneView& scene, const SurfacePoint& at,
                                      glm::vec3 direction, float reach) {
  const Surface& surface = at.surface;
  const float over_face = glm::dot(surface.face_normal, direction);
  const bool lit = glm::dot(surface.normal, direction) > 0.0f;
  const float side = lit || over_face > 0.0f ? 1.0f : -1.0f;
  const glm::vec3 origin = surface.position + side * surface.uncertainty * surface.face_normal;
  // Under `direct` no refracted ray carries light into glass's shadow, so this one goes through.
  ShadowRay made{{origin, direction, 0.0f, max(reach, 0.0f)},
                 {scene.geometry, at.hit},
                 is_traced<features>(scene) ? 1.0f : plain_glass};
  const float lift = saturated(1.0f - over_face * (1.0f / tuning::terminator_fade));
  if (lit && lift > 0.0f && surface.normal != surface.face_normal) {
    made.move_start(lift *
                    smooth_surface_offset<features>(scene.geometry, at.hit, surface.position));
  }
  return made;
}

/// The same towards a light. A flat face may still see one that has set behind the smooth shape
/// which it stands in for. That ray counts as blocked, or the terminator would show the faces.
template <Features features>
HOST_DEVICE ShadowRay shadow_ray_to_light(const SceneView& scene, const SurfacePoint& at,
                                          glm::vec3 to_light, float distance) {
  const bool has_set = glm::dot(at.surface.normal, to_light) < 0.0f &&
                       glm::dot(at.surface.face_normal, to_light) > 0.0f;
  return has_set ? ShadowRay{} : shadow_ray_from<features>(scene, at, to_light, distance);
}

/// Spreads the starts of a site's rays over its samples, which anti-aliases a sharp shadow. By
/// default all start at the site itself.
class RayStarts {
 public:
  RayStarts() = default;

  HOST_DEVICE RayStarts(const Camera& camera, const ShadingSite& site, const Surface& surface,
                        int rays) {
    if (rays < 2 || !site.is_planar || site.count < max_sharing_samples) return;
    step_ = {camera, camera.ray_through(site.position), site.hit, surface.face_normal, 1.0f};
    in_pixel_ = site.position - glm::vec2(site.pixel());
    first_ = site.sample;
    samples_per_ray_ = static_cast<float>(site.count) / rays;
  }

  /// From the site to the start of one of its rays.
  HOST_DEVICE glm::vec3 offset(const SamplePattern& pattern, int ray) const {
    if (samples_per_ray_ == 0.0f) return glm::vec3(0.0f);
    // Each ray takes the last of its samples. The last ones of the sectors form a rotated grid.
    const int sample = first_ + static_cast<int>((ray + 0.99f) * samples_per_ray_);
    const glm::vec2 way = pattern.from_table(sample) - in_pixel_;
    return way.x * step_.across - way.y * step_.up;
  }

 private:
  Footprint step_;
  glm::vec2 in_pixel_{0.0f};
  int first_ = 0;
  float samples_per_ray_ = 0.0f;
};

/// The shadow rays from one point to one lamp: a run of the samples that share a seed.
struct LampRays {
  std::uint32_t seed = 0;
  int first = 0;
  int count = 0;
  float known = 0.0f;  ///< The lamp's visibility, if it takes no rays.
};

HOST_DEVICE inline glm::vec2 lamp_sample_numbers(std::uint32_t seed, std::uint32_t number) {
  return Sequence(~seed, number).next_pair();
}

/// The ray to a sample of a lamp, and the light that it would bring. A lamp without a size needs no
/// sample.
template <Features features>
HOST_DEVICE ShadowRay ray_to_lamp_sample(const SceneView& scene, const Camera& camera,
                                         const SurfacePoint& at, const Light& lamp, LampSample s,
                                         bool is_first, float& weight) {
  const Surface& surface = at.surface;
  weight = 0.0f;
  if (has(features, feature::soft_lights) && lamp.has_size()) {
    weight = max(s.strength * glm::dot(surface.normal, s.to_light), 0.0f);
    if (weight == 0.0f && !is_first) return {};
  }
  if (weight == 0.0f) {
    // The ray to the lamp's middle. It counts only if no sample lies above the horizon.
    const Incidence in = incidence<features>(lamp, camera, surface.position, surface.normal);
    s = {in.to_light, in.distance};
    weight = 0x1p-80f;
  }
  return shadow_ray_to_light<features>(scene, at, s.to_light, s.distance);
}

/// The same for sample `number` of those that share a seed.
template <Features features>
HOST_DEVICE ShadowRay lamp_shadow_ray(const SceneView& scene, const Camera& camera,
                                      const SurfacePoint& at, const Light& lamp, std::uint32_t seed,
                                      int number, bool is_first, float& weight) {
  LampSample s;
  if (has(features, feature::soft_lights) && lamp.has_size())
    s = sample_lamp(lamp, camera, at.surface.position, lamp_sample_numbers(seed, number));
  return ray_to_lamp_sample<features>(scene, camera, at, lamp, s, is_first, weight);
}

/// The weighted mean of shadow rays' transmittance. For a lamp with a size that is the ratio of the
/// shadowed to the open light on the same rays (Heitz et al. 2018), which has no noise where
/// nothing is in the way.
struct MeanVisibility {
  float seen = 0.0f;
  float offered = 0.0f;

  HOST_DEVICE void add(float weight, float transmittance) {
    seen += weight * transmittance;
    offered += weight;
  }
  HOST_DEVICE float mean() const { return seen / offered; }
};

/// Whether a material may show light from a lamp that lies behind the smooth surface.
HOST_DEVICE inline bool takes_light_from_behind(const Material& material) {
  return is_lit_from_behind(material.model) || material.shading == Shading::vertex ||
         (material.normal_map && material.model != Model::pbr);
}

/// Whether some of a lamp is over the smooth surface's horizon.
HOST_DEVICE inline bool is_up(const Incidence& in, glm::vec3 normal) {
  return glm::dot(normal, in.to_light) > -in.sine;
}

/// The rays that a site spends on a lamp under `direct` and `path`.
template <Features features>
HOST_DEVICE LampRays lamp_rays(const SceneView& scene, const Camera& camera,
                               const ShadingSite& site, const Surface& surface, const Light& lamp,
                               bool lit_from_behind) {
  constexpr bool soft = has(features, feature::soft_lights);
  bool has_penumbra = soft && lamp.has_size();
  if (soft && lamp.type == Light::Type::area) {
    if (!lamp.seen_from(surface.position).faces_origin()) return {};
  } else {
    const Incidence in = round_incidence(lamp, camera, surface.position);
    if (!(in.falloff > 0.0f && (is_up(in, surface.normal) || lit_from_behind))) return {};
    has_penumbra = has_penumbra && is_up(in, surface.normal);
  }
  if (!has_penumbra) return {site.seed(), site.sample, 1};
  const int each = (tuning::penumbra_rays - 1) / scene.image.samples + 1;
  return {site.seed(), site.sample * each, site.count * each};
}

}  // namespace shadecast
