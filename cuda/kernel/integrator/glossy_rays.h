#pragma once

#include "kernel/integrator/bake/look_up.h"
#include "kernel/integrator/glossy_filter.h"
#include "kernel/integrator/shadow_rays.h"

// Under `baked`, rays sample the glossy lobes whose light the bake can only guess: rough
// reflections of the scene, and rough glass. They pass glass and polished metal as paths do, and
// end in the baked irradiance of any other surface. The stages are:
//
//   start_glossy_path -> (intersect) -> shade_glossy_hit -> add_glossy_path -> glossy_filter.h
//
// Most rough dielectrics show little but the lights, and take cheaper shadow rays instead.

namespace shadecast {

/// A site's part of the rays for one lobe.
struct GlossyRays : RayRun {
  static constexpr int max_count = 128;

  bool is_pooled = false;  ///< With its neighbours'. It then needs no ray at each site.

  GlossyRays() = default;

  /// `throughput` is that of the specular chain up to the lobe.
  HOST_DEVICE GlossyRays(const SceneView& scene, const ShadingSite& site, float throughput,
                         const GlossyLobe& lobe, bool may_pool) {
    const float worth = lobe.rays * min(throughput, 1.0f) * site.weight / site.count;
    if (!(worth > 0.25f)) return;
    is_pooled = may_pool && lobe.alpha > tuning::min_pooled_alpha;
    if (!is_pooled && lobe.rays < tuning::min_unpooled_rays && !is_sharp(lobe)) return;
    RayRun::operator=(site.deal(min(worth, max_count), scene.image.samples));
    if (count == 0 && !is_pooled) count = 1;
  }
};

HOST_DEVICE inline Sequence glossy_numbers(std::uint32_t seed, std::uint32_t number) {
  return {seed ^ 0x5bd1e995U, number};
}

struct Reflection {
  glm::vec3 direction;
  float weight;  ///< In the lobe. It is 0 under the lobe's horizon.
};

HOST_DEVICE inline Reflection sample_reflection(glm::vec3 normal, glm::vec3 to_eye, float alpha,
                                                glm::vec2 u) {
  const glm::vec3 direction = glm::reflect(-to_eye, sample_visible_facet(normal, to_eye, alpha, u));
  // Of Smith's term, only the shadowing differs among visible facets. This is G2 / G1.
  const float nl = max(glm::dot(normal, direction), 0.0f);
  const float nv = max(glm::dot(normal, to_eye), 1e-6f);
  return {direction, 2.0f * nl * smith_visibility(nl, nv, alpha) * (nv + smith_root(nv, alpha))};
}

/// A level of the panorama whose blur takes away some of a lobe's noise.
HOST_DEVICE inline float sky_roughness_for(const GlossyLobe& lobe) {
  return 0.2f * static_cast<int>(3.5f * sqrtf(lobe.alpha));
}

/// For a lobe that `takes_shadow_rays`. `open` becomes the weighted brightness of the lights that
/// way, and a ray that has none is not traced.
HOST_DEVICE inline ShadowRay glossy_shadow_ray(const SceneView& scene, const SurfacePoint& at,
                                               const GlossyLobe& lobe, const Reflection& reflection,
                                               float& open) {
  Ray ray = ray_across(at.surface, reflection.direction);
  glm::vec3 light(0.0f);
  if (scene.environment.has_panorama())
    light = scene.environment.panorama(ray.direction, sky_roughness_for(lobe));
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    const Light& lamp = scene.lights[i];
    if (lamp.type != Light::Type::area) continue;
    const float distance = lamp.seen_from(ray.origin).distance_along(ray.direction);
    if (distance > 0.0f) light += lamp.color, ray.far = min(ray.far, distance);
  }
  const bool is_over_face = glm::dot(ray.direction, at.surface.face_normal) > 0.0f;
  open = is_over_face ? reflection.weight * largest(light) : 0.0f;
  return open > 0.0f ? ShadowRay{ray, {scene.geometry, at.hit}} : ShadowRay{};
}

HOST_DEVICE inline void add_glossy_shadow_ray(float open, float transmittance, GlossySum& sum) {
  sum.open += open;
  sum.seen += open * transmittance;
}

struct GlossyPath {
  Sequence numbers;
  Ray ray{};
  Hit hit;  ///< The surface that the ray leaves, until the intersect stage replaces it by the next.
  glm::vec3 throughput{1.0f};
  glm::vec3 absorption{0.0f};
  float sky_roughness = 0.0f;
  float lamp_blur = 0.0f;  ///< For lamps that it reaches through other surfaces, as an alpha.
  int reflections_left = 0;
  int surfaces = 0;            ///< That it has met.
  bool is_reflection = false;  ///< While it is on the first ray of one.

  // What it has found.
  float weight = 0.0f;               ///< Of its direction, in the lobe.
  float open = 0.0f, seen = 0.0f;    ///< The brightness of `GlossyGuess`'s terms along that ray.
  glm::vec3 light{0.0f};             ///< All else,
  std::uint32_t surfel = no_surfel;  ///< but for this one's irradiance times the throughput.
};

/// Where a point's glossy paths start.
struct GlossyOrigin : SurfacePoint {
  glm::vec3 to_eye;
  std::uint32_t seed;
  int reflections_left;
};

/// Returns whether it has a ray.
HOST_DEVICE inline bool start_glossy_path(const SceneView& scene, const GlossyOrigin& at,
                                          const GlossyLobe& lobe, int number, GlossyPath& path) {
  path = {.numbers = glossy_numbers(at.seed, number),
          .hit = at.hit,
          .sky_roughness = sky_roughness_for(lobe),
          .lamp_blur = tuning::lamp_blur * lobe.alpha + 1e-3f,
          .reflections_left = at.reflections_left,
          .is_reflection = lobe.ior == 0.0f};
  glm::vec2 u = path.numbers.next_pair();
  if (path.is_reflection) {
    if (lobe.rays < tuning::min_glossy_rays) u.y *= tuning::sharp_lobe_core;
    const Reflection reflection = sample_reflection(lobe.normal, at.to_eye, lobe.alpha, u);
    path.ray = ray_across(at.surface, reflection.direction);
    path.weight = reflection.weight;
    --path.reflections_left;
    return path.weight > 0.0f && glm::dot(reflection.direction, at.surface.face_normal) > 0.0f;
  }
  const glm::vec3 facet = sample_visible_facet(lobe.normal, at.to_eye, lobe.alpha, u);
  path.ray = ray_across(at.surface, unit(glm::refract(-at.to_eye, facet, 1.0f / lobe.ior)));
  path.absorption = at.hit.back ? glm::vec3(0.0f) : scene.material_of(at.hit).absorption;
  path.weight = glm::dot(path.ray.direction, at.surface.face_normal) < 0.0f ? 1.0f : 0.0f;
  return path.weight > 0.0f;
}

HOST_DEVICE inline BounceRay bounce_ray(const SceneView& scene, const GlossyPath& path) {
  return {path.ray, {scene.geometry, path.hit}, true, path.numbers};
}

/// Adds the area lights and the sky that the ray reaches. Other lamps have only highlights.
HOST_DEVICE inline void meet_lights(const SceneView& scene, GlossyPath& path) {
  const Ray& ray = path.ray;
  if (path.hit && !path.is_reflection) return;
  glm::vec3 open = scene.environment.sky(ray.direction, path.sky_roughness);
  glm::vec3 seen = path.hit ? glm::vec3(0.0f) : open;
  // In one ratio with a lamp, a dim sky would only add the noise of how many rays meet which.
  if (!scene.environment.has_panorama()) {
    path.light += path.throughput * seen;
    open = seen = glm::vec3(0.0f);
  }
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    const Light& lamp = scene.lights[i];
    if (lamp.type != Light::Type::area) continue;
    if (!path.is_reflection) {
      seen += lamp.color * blurred_coverage(lamp, ray, path.lamp_blur);
      continue;
    }
    const float distance = lamp.seen_from(ray.origin).distance_along(ray.direction);
    if (distance > 0.0f) open += lamp.color;
    if (distance > 0.0f && distance < path.hit.distance) seen += lamp.color;
  }
  if (path.is_reflection) {
    path.open = largest(open);
    path.seen = largest(seen);
  } else {
    path.light += path.throughput * seen;
  }
}

/// `path.hit` is now the intersect stage's answer. Returns whether the path goes on.
HOST_DEVICE inline bool shade_glossy_hit(const SceneView& scene, GlossyPath& path) {
  using Lobe = BsdfSample::Lobe;
  meet_lights(scene, path);
  path.is_reflection = false;
  const Hit hit = path.hit;
  if (!hit) return false;
  if (largest(path.absorption) > 0.0f) path.throughput *= glm::exp(-hit.distance * path.absorption);
  const glm::vec3 to_eye = -path.ray.direction;
  const CoarsePoint point(scene, path.ray, hit);
  path.light += path.throughput * point.emission();
  if (point.material.model == Model::unlit) {
    path.light += path.throughput * point.albedo(to_eye);
    return false;
  }

  const PbrInputs in = coarse_inputs(point, to_eye);
  BsdfSample next{Lobe::diffuse, {}, matte_albedo(in)};
  if (is_specular(in, tuning::max_glossy_roughness)) {
    const float pick = path.numbers.next_pair().x;
    next = Bsdf(in, point.surface, hit.back, to_eye).sample(pick, path.numbers.next_pair());
  }
  // As in `path`, the ray after the last bounce finds only light, though it may pass glass.
  const bool refracted = next.lobe == Lobe::refracted;
  if (next.lobe == Lobe::none || (!refracted && path.reflections_left-- < 0)) return false;
  path.throughput *= next.weight;
  if (next.lobe == Lobe::diffuse) {
    path.surfel = nearest_surfel(scene.surfels, point.surface);
    return false;
  }
  if (refracted) path.absorption = hit.back ? glm::vec3(0.0f) : point.material.absorption;
  path.ray = ray_across(point.surface, next.direction);
  return (glm::dot(next.direction, point.surface.face_normal) < 0.0f) == refracted &&
         ++path.surfaces < tuning::max_glossy_surfaces;
}

/// Takes a lobe's paths in the order of their numbers, once their surfels are solved.
HOST_DEVICE inline void add_glossy_path(const SceneView& scene, const GlossyPath& path,
                                        GlossySum& sum) {
  glm::vec3 light = path.light;
  if (path.surfel != no_surfel) {
    light += path.throughput * scene.surfels.surfels[path.surfel].light.irradiance;
  }
  // It is clamped as a path's bounced light is, or a small emitter would show as fireflies.
  const float mean = (light.r + light.g + light.b) / 3.0f;
  sum.add({light * min(scene.transport.brightest_bounce / mean, 1.0f), path.seen, path.open, 1.0f},
          path.weight);
}

/// What to add to the guess at a lobe whose rays are not pooled.
HOST_DEVICE inline glm::vec3 unpooled_correction(const GlossyLobe& lobe, const GlossyRays& rays,
                                                 const GlossySum& sum) {
  if (rays.count == 0) return glm::vec3(0.0f);
  const float pixel_fraction = min(rays.count / rays.per_pixel, 1.0f);
  return sum.correction(lobe.guess, tuning::guess_rays * trust_in_guess(lobe) * pixel_fraction);
}

}  // namespace shadecast
