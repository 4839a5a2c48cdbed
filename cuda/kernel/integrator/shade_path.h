#pragma once

#include "kernel/integrator/shadow_rays.h"
#include "kernel/material/material_point.h"

// The `path` integrator, as in pbrt-v4's chapter 13.4, cut at its rays as in its chapter 15:
//
//   scatter      samples the lights, which emits shadow rays, and then samples the BSDF
//   (intersect)  finds the surface on the new ray
//   meet_lights  adds the lamps and the sky that the ray reaches
//   shade_hit    adds emission, plays Russian roulette, and scatters again
//
// Light sampling and BSDF sampling are joined by multiple importance sampling. `Bsdf::evaluate`
// gives pi * f * cos, and `emit` takes a `LightSample`.

namespace shadecast {

/// Where a path scatters.
template <class AnyBsdf>
struct PathVertex : SurfacePoint {
  AnyBsdf bsdf;
};

/// In a corner, rounding can put a hit behind the next wall. So a path steps back along the way
/// that it came, which is known to be clear, unless it may have to go through.
template <class Point, class AnyBsdf>
HOST_DEVICE PathVertex<AnyBsdf> vertex_at(const Point& point, const Ray& ray, const AnyBsdf& bsdf) {
  PathVertex<AnyBsdf> at{{point.hit, point.surface}, bsdf};
  if (point.material.transmission == 0.0f) {
    at.surface.position -=
        min(tuning::vertex_retreat * at.surface.uncertainty, 0.5f * at.hit.distance) *
        ray.direction;
  }
  return at;
}

/// A white matte surface, whose radiance is its irradiance over pi.
HOST_DEVICE inline PathVertex<MatteBsdf> white_vertex(const SurfacePoint& at) {
  return {at, {glm::vec3(1.0f), at.surface.normal}};
}

/// The other classic models are no BSDFs. They take only their ambient light from a path.
HOST_DEVICE inline bool is_bsdf(Model model) {
  return model == Model::pbr || model == Model::lambert;
}

HOST_DEVICE inline PathState new_path(const SceneView& scene, Sequence numbers, Gather gather) {
  return {numbers, gather, scene.transport.bounces, scene.transport.bounces};
}

/// The MIS weight (Veach and Guibas 1995). It is written as a ratio, since squares could overflow.
HOST_DEVICE inline float power_heuristic(float pdf, float other_pdf) {
  const float ratio = other_pdf / pdf;
  return 1.0f / (1.0f + ratio * ratio);
}

/// What light that reaches the path's vertex adds to its first one. Bounced light is clamped, as in
/// Cycles, or its rare bright paths would be fireflies.
HOST_DEVICE inline glm::vec3 contribution(const SceneView& scene, const PathState& path,
                                          glm::vec3 light) {
  light *= path.throughput;
  const float mean = (light.r + light.g + light.b) / 3.0f;
  if (!(mean > 0.0f && mean < far_away)) return glm::vec3(0.0f);
  const float ceiling = scene.transport.brightest_bounce;
  return path.depth > 0 && mean > ceiling ? light * (ceiling / mean) : light;
}

HOST_DEVICE inline void add_light(PathLight& sum, LightSample::Part part, glm::vec3 light,
                                  glm::vec3 direction) {
  (part == LightSample::Part::sky ? sum.sky : sum.rest) += light;
  if (part == LightSample::Part::glow) {
    sum.glow += (light.r + light.g + light.b) * glm::vec4(direction, 1.0f);
  }
}

/// Takes the occlusion stage's answer.
HOST_DEVICE inline void add_light_sample(PathLight& sum, const LightSample& sample,
                                         float transmittance) {
  add_light(sum, sample.part, sample.light * transmittance, sample.shadow.ray.direction);
}

/// Only the first vertex keeps the sky and the emitters apart.
HOST_DEVICE inline LightSample::Part part_of(const PathState& path, LightSample::Part at_first) {
  return path.depth == 0 ? at_first : LightSample::Part::rest;
}

/// The bake serves all cameras, so a lamp that follows one has no part in it.
HOST_DEVICE inline bool reaches_paths(const SceneView& scene, const Light& lamp) {
  return !lamp.follows_camera || scene.transport.integrator != Integrator::baked;
}

HOST_DEVICE inline bool gathers_lamps(const PathState& path) {
  return path.gather == Gather::all || path.depth > 0;
}

/// The density by solid angle with which `sample_lights` chooses a point on an emitter.
template <class Point>
HOST_DEVICE float emitter_pdf(const SceneView& scene, const Point& point, const Ray& ray) {
  const float cosine = fabsf(glm::dot(point.surface.face_normal, ray.direction));
  return emitter_brightness(point.material) * scene.transport.per_emitted_power *
         point.hit.distance * point.hit.distance / max(cosine, 1e-12f);
}

/// The most light samples that one vertex emits, if it samples `lamps` lamps.
inline std::size_t max_light_samples(const SceneView& scene, std::size_t lamps) {
  return std::min(lamps, scene.lights.size()) + (scene.environment.cdf.empty() ? 0 : 1) +
         (scene.emitters.empty() ? 0 : 1);
}

/// The fraction of paths that sample the panorama at this vertex. The bake's has no suns and is
/// blurred, so its paths find it well enough by chance past their first vertex, and at that only
/// the half that gathers nothing else samples it.
HOST_DEVICE inline float sky_sampling_rate(const SceneView& scene, const PathState& path) {
  if (scene.environment.cdf.empty()) return 0.0f;
  if (scene.transport.integrator != Integrator::baked) return 1.0f;
  return path.depth == 0 ? 0.5f : 0.0f;
}

HOST_DEVICE inline int max_lamps_after_bounce(const SceneView& scene) {
  if (scene.transport.integrator != Integrator::baked) return tuning::max_sampled_lamps;
  return scene.environment.has_panorama() ? tuning::max_sampled_lamps_under_panorama
                                          : tuning::max_baked_sampled_lamps;
}

/// Next-event estimation: one sample of each lamp, of the panorama, and of the emitters.
template <class Vertex, class Emit>
HOST_DEVICE void sample_lights(const SceneView& scene, const Camera& camera, PathState& path,
                               const Vertex& at, float pick, Emit emit) {
  using Part = LightSample::Part;
  const glm::vec2 u = path.numbers.next_pair();
  const glm::vec3 position = at.surface.position;
  // `radiance` is already divided by pi * pdf. A `pdf` of 0 is a lamp that no BSDF sample can hit.
  const auto offer = [&](Part part, glm::vec3 to_light, float distance, glm::vec3 radiance,
                         float pdf) {
    glm::vec3 light = radiance * at.bsdf.evaluate(to_light);
    if (!(largest(light) > 0.0f)) return;
    if (pdf > 0.0f) light *= power_heuristic(pdf, at.bsdf.pdf(to_light));
    light = contribution(scene, path, light);
    if (part == Part::sky) path.light.open_sky += light;
    const ShadowRay shadow = shadow_ray_to_light<traced_features>(scene, at, to_light, distance);
    if (!shadow.is_blocked()) emit(LightSample{shadow, light, part});
  };

  const int lamps = gathers_lamps(path) ? static_cast<int>(scene.lights.size()) : 0;
  const int stride = path.depth > 0 ? (lamps - 1) / max_lamps_after_bounce(scene) + 1 : 1;
  for (auto i = static_cast<int>(pick * stride); i < lamps; i += stride) {
    const Light& lamp = scene.lights[i];
    if (!reaches_paths(scene, lamp)) continue;
    const LampSample s = sample_lamp(lamp, camera, position, u);
    if (!(s.strength > 0.0f)) continue;
    offer(Part::rest, s.to_light, s.distance, lamp.color * (s.strength * stride), s.pdf);
  }

  const float sky_rate = sky_sampling_rate(scene, path);
  if (sky_rate == 1.0f || (sky_rate > 0.0f && path.gather == Gather::sky)) {
    const SkySample sky = scene.environment.sample(u);
    const float pdf = sky.pdf * sky_rate;
    if (pdf > 0.0f) {
      offer(part_of(path, Part::sky), sky.direction, far_away, sky.radiance / (pi * pdf), pdf);
    }
  }

  if (!scene.emitters.empty() && path.gather != Gather::sky) {
    float pmf = 1.0f;
    const Emitter emitter = scene.emitters[sample_cdf(
        scene.emitter_cdf, 0, static_cast<int>(scene.emitters.size()), pick, pmf)];
    Ray ray;
    const Hit hit =
        aim_at<traced_features>(scene.geometry, emitter.primitive, emitter.part, u, position, ray);
    if (!(hit.distance > 0.0f)) return;
    const MaterialPoint<traced_features> point(scene, ray, hit);
    const float pdf = emitter_pdf(scene, point, ray);
    offer(part_of(path, Part::glow), ray.direction,
          tuning::emitter_reach * hit.distance - 4.0f * point.surface.uncertainty,
          point.emission() * opacity<traced_features>(scene, ray, hit) / (pi * pdf), pdf);
  }
}

/// Returns whether the path goes on, along `path.ray`.
template <class Vertex, class Emit>
HOST_DEVICE bool scatter(const SceneView& scene, const Camera& camera, PathState& path,
                         const Vertex& at, Emit emit) {
  const glm::vec2 u = path.numbers.next_pair(), picks = path.numbers.next_pair();
  if (!path.is_spent) sample_lights(scene, camera, path, at, picks.y, emit);

  const BsdfSample next = at.bsdf.sample(picks.x, u);
  const bool refracted = next.lobe == BsdfSample::Lobe::refracted;
  if (next.lobe == BsdfSample::Lobe::none || (path.is_spent && !refracted)) return false;
  if (path.depth == 0) path.light.direction = next.direction;
  // A shading normal can send a reflection into the face, or a refraction out of it.
  if ((glm::dot(next.direction, at.surface.face_normal) < 0.0f) != refracted) return false;
  if (refracted) {
    path.absorption = at.hit.back ? glm::vec3(0.0f) : scene.material_of(at.hit).absorption;
  }
  path.throughput *= next.weight;
  path.ray = ray_across(at.surface, next.direction);
  path.hit = at.hit;
  path.lobe = next.lobe;
  // Light sampling finds no way through glass, so there the BSDF's sample counts in full.
  path.pdf = refracted ? far_away : next.pdf;
  path.min_pdf = min(path.min_pdf, next.pdf);
  return true;
}

HOST_DEVICE inline BounceRay bounce_ray(const SceneView& scene, const PathState& path) {
  return {path.ray, {scene.geometry, path.hit}, true, path.numbers};
}

/// `path.hit` is now the intersect stage's answer. Returns whether that surface must be shaded.
HOST_DEVICE inline bool meet_lights(const SceneView& scene, const Camera& camera, PathState& path) {
  const Ray& ray = path.ray;
  const Hit& hit = path.hit;
  for (std::size_t i = 0; gathers_lamps(path) && i < scene.lights.size(); ++i) {
    const Light& lamp = scene.lights[i];
    if (!reaches_paths(scene, lamp)) continue;
    const LampSample s = lamp_along(lamp, camera, ray.origin, ray.direction);
    if (!(s.strength > 0.0f) || (hit && hit.distance < s.distance)) continue;
    const glm::vec3 radiance = lamp.color * (s.strength * pi * s.pdf);
    path.light.rest += contribution(scene, path, radiance * power_heuristic(path.pdf, s.pdf));
  }
  if (!hit || path.depth == 0) {
    const float rate = sky_sampling_rate(scene, path);
    const SkySample sky = scene.environment.along(ray.direction, rate > 0.0f);
    const float mis_weight = rate > 0.0f ? power_heuristic(path.pdf, rate * sky.pdf) : 1.0f;
    const glm::vec3 light = contribution(scene, path, sky.radiance * mis_weight);
    if (path.depth == 0) path.light.open_sky += light;
    if (!hit) add_light(path.light, part_of(path, LightSample::Part::sky), light, ray.direction);
  }
  if (hit && path.depth == 0) {
    path.light.distance = hit.distance;
    path.light.met_back = hit.back;
  }
  return hit && path.gather != Gather::sky;
}

/// How much of a material a path sees. The bake blurs what its paths bring, so for them textures
/// are coarse, and all but glass and polished metal is matte.
enum class Detail : std::uint8_t { full, coarse };

/// Returns whether the path goes on.
template <Detail detail, class Emit>
HOST_DEVICE bool shade_hit(const SceneView& scene, const Camera& camera, PathState& path,
                           Emit emit) {
  using Lobe = BsdfSample::Lobe;
  const Ray ray = path.ray;
  const Hit hit = path.hit;
  if (largest(path.absorption) > 0.0f) path.throughput *= glm::exp(-hit.distance * path.absorption);

  using Point =
      std::conditional_t<detail == Detail::full, MaterialPoint<traced_features>, CoarsePoint>;
  const Point point(scene, ray, hit);
  if (largest(point.material.emission) > 0.0f) {
    const float mis_weight = power_heuristic(path.pdf, emitter_pdf(scene, point, ray));
    add_light(path.light, part_of(path, LightSample::Part::glow),
              contribution(scene, path, point.emission() * mis_weight), ray.direction);
  }
  if (point.material.model == Model::unlit) {
    path.light.rest += contribution(scene, path, point.albedo(-ray.direction));
    return false;
  }

  if (!path.is_spent) {
    path.refractions_left -= path.lobe == Lobe::refracted ? 1 : 0;
    path.diffuse_left -= path.lobe == Lobe::diffuse ? 1 : 0;
    path.glossy_left -= path.lobe == Lobe::glossy ? 1 : 0;
    path.is_spent = path.diffuse_left < 0 || path.glossy_left < 0;
  } else {
    --path.refractions_left;
  }
  if (path.refractions_left < 0 || (path.is_spent && point.material.transmission == 0.0f)) {
    return false;
  }

  // Russian roulette.
  const float safe =
      detail == Detail::full ? tuning::roulette_throughput : tuning::baked_roulette_throughput;
  const float survival = min(largest(path.throughput) / safe, 1.0f);
  if (!(path.numbers.loose(~0U) < survival)) return false;
  path.throughput /= survival;

  // Regularisation: after a rough bounce, sharp lobes blur as in Cycles, or caustics would be
  // specks.
  const float min_roughness = sqrtf(0.5f * sqrtf(saturated(1.0f - path.min_pdf)));
  ++path.depth;
  const auto go_on = [&](const auto& bsdf) {
    return scatter(scene, camera, path, vertex_at(point, ray, bsdf), emit);
  };
  if constexpr (detail == Detail::full) {
    return go_on(point.bsdf(-ray.direction, min_roughness));
  } else {
    const PbrInputs in = coarse_inputs(point, -ray.direction);
    if (!is_specular(in, tuning::max_polished_roughness))
      return go_on(MatteBsdf{matte_albedo(in), in.normal});
    return go_on(Bsdf(in, point.surface, hit.back, -ray.direction, min_roughness));
  }
}

}  // namespace shadecast
