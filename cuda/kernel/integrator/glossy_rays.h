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
  bool is_pooled = false;  ///< With its neighbours'. It then needs no ray at each site.

  GlossyRays() = default;

  /// `throughput` is that of the specular chain up to the lobe.
  HOST_DEVICE GlossyRays(const SceneView& scene, const ShadingSite& site, float throughput,
                         const GlossyLobe& lobe, bool may_pool) {
    const float worth = lobe.rays * min(throughput, 1.0f) * site.weight / site.count;
    if (!(worth > 0.25f)) return;
    is_pooled = may_pool && lobe.alpha > tuning::min_pooled_alpha;
    if (!is_pooled && lobe.rays < tuning::min_unpooled_rays && !is_sharp(lobe)) return;
    RayRun::operator=(site.deal(worth, scene.image.samples));
    if (count == 0 && !is_pooled) count = 1;
  }
};

HOST_DEVICE inline Sequence glossy_numbers(std::uint32_t seed, std::uint32_t number) {
  return {seed ^ 0x5bd1e995U, number};
}

/// A lobe as its rays need it. It holds only floats, as SIMD lanes do.
struct ReflectingLobe {
  glm::vec3 position;
  glm::vec3 normal;
  glm::vec3 to_eye;
  float alpha;
  float core;  ///< The part of it that they stay in.
};

/// One of the rays of a lobe, among those that share a seed.
struct ReflectionSample {
  ReflectingLobe lobe;
  std::uint32_t seed, number;
};

HOST_DEVICE inline bool takes_lone_ray(const GlossyLobe& lobe) {
  return lobe.rays < tuning::min_glossy_rays;
}

/// A direction, or its mirror image if it lies under the face.
HOST_DEVICE inline glm::vec3 folded_over(glm::vec3 face, glm::vec3 direction) {
  return direction - 2.0f * min(glm::dot(direction, face), 0.0f) * face;
}

HOST_DEVICE inline ReflectingLobe reflecting(const GlossyLobe& lobe, glm::vec3 position,
                                             glm::vec3 to_eye) {
  return {position, lobe.normal, to_eye, lobe.alpha,
          takes_lone_ray(lobe) ? tuning::sharp_lobe_core : 1.0f};
}

struct Reflection {
  glm::vec3 direction;
  float weight;                    ///< In the lobe. It is 0 under the lobe's horizon.
  float lamp_light = 0.0f;         ///< The brightness of the area lights that way,
  float lamp_distance = far_away;  ///< and how far the nearest is.

  HOST_DEVICE void meet(const Light& lamp, glm::vec3 origin) {
    const float distance = lamp.seen_from(origin).distance_along(direction);
    const float meets = distance > 0.0f ? 1.0f : 0.0f;
    lamp_light += meets * largest(lamp.color);
    lamp_distance = min(lamp_distance, distance + (1.0f - meets) * far_away);
  }
};

/// It has met no lamp yet.
HOST_DEVICE inline Reflection sample_reflection(const ReflectingLobe& lobe, std::uint32_t seed,
                                                std::uint32_t number) {
  const glm::vec2 u = glossy_numbers(seed, number).next_pair() * glm::vec2(1.0f, lobe.core);
  const glm::vec3 direction =
      glm::reflect(-lobe.to_eye, sample_visible_facet(lobe.normal, lobe.to_eye, lobe.alpha, u));
  // Of Smith's term, only the shadowing differs among visible facets. This is G2 / G1.
  const float nl = max(glm::dot(lobe.normal, direction), 0.0f);
  const float nv = max(glm::dot(lobe.normal, lobe.to_eye), 1e-6f);
  return {direction,
          2.0f * nl * smith_visibility(nl, nv, lobe.alpha) * (nv + smith_root(nv, lobe.alpha))};
}

/// Other lamps have only highlights, and no glossy ray meets them.
template <class Visit>
HOST_DEVICE void for_each_area_light(const SceneView& scene, Visit visit) {
  NOT_UNROLLED
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    if (scene.lights[i].type == Light::Type::area) visit(scene.lights[i]);
  }
}

HOST_DEVICE inline Reflection reflect(const SceneView& scene, const ReflectionSample& sample) {
  Reflection reflection = sample_reflection(sample.lobe, sample.seed, sample.number);
  for_each_area_light(scene,
                      [&](const Light& lamp) { reflection.meet(lamp, sample.lobe.position); });
  return reflection;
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
  ray.far = reflection.lamp_distance;
  float light = reflection.lamp_light;
  if (scene.environment.has_panorama())
    light += largest(scene.environment.panorama(ray.direction, sky_roughness_for(lobe)));
  const bool is_over_face = glm::dot(ray.direction, at.surface.face_normal) > 0.0f;
  open = is_over_face ? reflection.weight * light : 0.0f;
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
  float lamp_blur = 0.0f;          ///< For lamps that it reaches through glass, as an alpha.
  float lamp_distance = far_away;  ///< Along its first ray, if that is a reflection.
  int reflections_left = 0;
  int surfaces = 0;            ///< That it has met.
  bool is_reflection = false;  ///< While it is on the first ray of one.
  bool has_refracted = false;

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

/// Returns whether it has a ray. A lobe that refracts ignores `reflection`.
HOST_DEVICE inline bool start_glossy_path(const SceneView& scene, const GlossyOrigin& at,
                                          const GlossyLobe& lobe, int number,
                                          const Reflection& reflection, GlossyPath& path) {
  path = {.numbers = glossy_numbers(at.seed, number),
          .hit = at.hit,
          .sky_roughness = sky_roughness_for(lobe),
          .lamp_blur = tuning::lamp_blur * lobe.alpha + 1e-3f,
          .reflections_left = at.reflections_left,
          .is_reflection = lobe.ior == 0.0f,
          .has_refracted = lobe.ior > 0.0f};
  const glm::vec2 u = path.numbers.next_pair();
  if (path.is_reflection) {
    const glm::vec3 face = at.surface.face_normal;
    // Near a smooth mesh's outline, a lone ray that was lost under the face would leave a black
    // speck.
    const glm::vec3 direction =
        takes_lone_ray(lobe) ? folded_over(face, reflection.direction) : reflection.direction;
    path.ray = ray_across(at.surface, direction);
    path.weight = reflection.weight;
    --path.reflections_left;
    if (!(path.weight > 0.0f && glm::dot(direction, face) > 0.0f)) return false;
    path.open = reflection.lamp_light;
    path.lamp_distance = reflection.lamp_distance;
    return true;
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

/// Adds the area lights and the sky that the ray reaches.
HOST_DEVICE inline void meet_lights(const SceneView& scene, GlossyPath& path) {
  const Ray& ray = path.ray;
  const EnvironmentView& environment = scene.environment;
  if (!path.is_reflection) {
    if (path.hit) return;
    glm::vec3 seen = environment.sky(ray.direction, path.sky_roughness);
    for_each_area_light(scene, [&](const Light& lamp) {
      const float covered = path.has_refracted ? blurred_coverage(lamp, ray, path.lamp_blur)
                            : lamp.seen_from(ray.origin).distance_along(ray.direction) > 0.0f
                                ? 1.0f
                                : 0.0f;
      seen += lamp.color * covered;
    });
    path.light += path.throughput * seen;
    return;
  }
  path.seen = path.lamp_distance < path.hit.distance ? path.open : 0.0f;
  if (environment.has_panorama()) {
    const float sky = largest(environment.panorama(ray.direction, path.sky_roughness));
    path.open += sky;
    path.seen += path.hit ? 0.0f : sky;
  } else if (!path.hit) {
    // In one ratio with a lamp, a dim sky would only add the noise of how many rays meet which.
    path.light += environment.ambient;
  }
}

/// How a bare metal sends a glossy path on. It keeps the light that its facets would shadow, since
/// that comes out after further bounces.
HOST_DEVICE inline BsdfSample bounce_off_metal(const PbrInputs& in, const Surface& surface,
                                               glm::vec3 to_eye, glm::vec2 u) {
  const glm::vec3 face = surface.face_normal;
  const glm::vec3 normal = glm::dot(in.normal, to_eye) > 0.0f ? in.normal : face;
  const glm::vec3 facet = sample_visible_facet(normal, to_eye, ggx_alpha(in.roughness), u);
  return {BsdfSample::Lobe::glossy, folded_over(face, glm::reflect(-to_eye, facet)),
          glm::mix(saturated(in.color), glm::vec3(1.0f), schlick_weight(glm::dot(facet, to_eye)))};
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

  PbrInputs in = coarse_inputs(point, to_eye);
  BsdfSample next{Lobe::diffuse, {}, matte_albedo(in)};
  if (is_specular(in, tuning::max_glossy_roughness)) {
    const float pick = path.numbers.next_pair().x;
    const glm::vec2 u = path.numbers.next_pair();
    if (in.transmission + in.clearcoat > 0.0f || in.metallic <= 0.5f) {
      next = Bsdf(in, point.surface, hit.back, to_eye).sample(pick, u);
    } else if (pick < in.metallic) {
      next = bounce_off_metal(in, point.surface, to_eye, u);
    } else {
      in.metallic = 0.0f;
      next.weight = matte_albedo(in);
    }
  }
  // As in `path`, the ray after the last bounce finds only light, though it may pass glass.
  const bool refracted = next.lobe == Lobe::refracted;
  if (next.lobe == Lobe::none || (!refracted && path.reflections_left-- < 0)) return false;
  path.throughput *= next.weight;
  if (next.lobe == Lobe::diffuse) {
    path.surfel = nearest_surfel(scene.surfels, point.surface);
    return false;
  }
  path.has_refracted |= refracted;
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
  const float pixel_fraction = min(rays.count / rays.per_pixel, 1.0f);
  return sum.correction(lobe.guess, tuning::guess_rays * trust_in_guess(lobe) * pixel_fraction);
}

}  // namespace shadecast
