#pragma once

#include "kernel/integrator/layers.h"
#include "kernel/integrator/sampling.h"
#include "kernel/integrator/sequence.h"
#include "kernel/scene/scene_view.h"

namespace shadecast {

/// A ray from a surface that meets neither the surface itself nor, where its shading normal faces
/// the way of the ray, the flat faces that stand in for a smooth shape.
template <Features features>
HOST_DEVICE Ray ray_from(const SceneView& scene, const Hit& hit, const Surface& surface,
                         glm::vec3 direction, float reach) {
  const float over_face = glm::dot(surface.face_normal, direction);
  const bool lit = glm::dot(surface.normal, direction) > 0.0f;
  const float side = lit || over_face > 0.0f ? 1.0f : -1.0f;
  glm::vec3 origin = surface.position + side * surface.uncertainty * surface.face_normal;
  // Lifting moves cast shadows, so it fades out 15 degrees above the face, where it is not needed.
  const float lift = saturated(1.0f - 4.0f * over_face);
  if (lit && lift > 0.0f && surface.normal != surface.face_normal) {
    origin += lift * smooth_surface_offset<features>(scene.geometry, hit, surface.position);
  }
  return {origin, direction, 0.0f, reach};
}

/// A ray that starts just off the face, on the side that it goes to.
HOST_DEVICE inline Ray ray_across(const Surface& surface, glm::vec3 direction) {
  const float side = glm::dot(surface.face_normal, direction) > 0.0f ? 1.0f : -1.0f;
  return {surface.position + side * surface.uncertainty * surface.face_normal, direction};
}

template <Features features, class Tracer>
HOST_DEVICE_APART float transmittance_apart(const SceneView& scene, const Tracer& tracer, Ray ray,
                                            Hit own, float glass = glass_shadow<features>) {
  return transmittance<features>(scene, tracer, ray, own, glass);
}

/// The share of light that reaches a surface from one direction.
template <Features features, class Tracer>
HOST_DEVICE float visibility_along(const SceneView& scene, const Tracer& tracer, const Hit& hit,
                                   const Surface& surface, glm::vec3 to_light, float distance) {
  // A flat face may still see a light that has set behind the smooth shape it stands in for. Models
  // that light such points would show the faces along their shadow's edge.
  if (glm::dot(surface.normal, to_light) < 0.0f && glm::dot(surface.face_normal, to_light) > 0.0f) {
    return 0.0f;
  }
  const Ray ray = ray_from<features>(scene, hit, surface, to_light, distance);
  if constexpr (has(features, feature::soft_lights)) {
    return transmittance_apart<features>(scene, tracer, ray, hit);
  } else {
    return transmittance<features>(scene, tracer, ray, hit);
  }
}

/// A run of the samples that share a seed.
struct ShadowRays {
  std::uint32_t seed;
  int first;
  int count;

  /// One sample's share of the rays of its pixel.
  HOST_DEVICE static ShadowRays of(SampleIndex at, int samples, int rays_a_pixel) {
    const int count = (rays_a_pixel + samples - 1) / samples;
    return {at.seed(), at.sample * count, count};
  }
};

/// What a pixel spends on the shadow of a lamp that has a size.
inline constexpr int penumbra_rays = 32;

/// The share of a lamp's light that its shadow leaves. For one with a size that is the ratio of the
/// shadowed to the open light on the same rays (Heitz et al. 2018), which has no noise where
/// nothing is in the way.
template <Features features, class Tracer>
HOST_DEVICE float lamp_visibility(const SceneView& scene, const Tracer& tracer,
                                  const Camera& camera, const Hit& hit, const Surface& surface,
                                  const Light& lamp, const Incidence& in, ShadowRays rays) {
  if (has(features, feature::soft_lights) && lamp.has_size()) {
    float seen = 0.0f, offered = 0.0f;
    for (int i = rays.first; i < rays.first + rays.count; ++i) {
      const LampSample s =
          sample_lamp(lamp, camera, surface.position, Sequence(~rays.seed, i).next_pair());
      const float light = s.strength * glm::dot(surface.normal, s.to_light);
      if (!(light > 0.0f)) continue;
      offered += light;
      seen +=
          light * visibility_along<features>(scene, tracer, hit, surface, s.to_light, s.distance);
    }
    if (offered > 0.0f) return seen / offered;
  }
  return visibility_along<features>(scene, tracer, hit, surface, in.to_light, in.distance);
}

/// The cosine-weighted share of the sky that a point sees. A pixel's samples divide its rays.
template <Features features, class Tracer>
HOST_DEVICE float ambient_occlusion(const SceneView& scene, const Tracer& tracer, const Hit& hit,
                                    const Surface& surface, SampleIndex at, int rays_per_pixel) {
  const int samples = scene.image.samples;
  const int rays = (rays_per_pixel + samples - 1) / samples;
  const glm::mat3 basis = basis_around(surface.normal);
  float open = 0.0f;
  for (int i = 0; i < rays; ++i) {
    const glm::vec3 direction =
        basis * hemisphere_direction(at.x, at.y, i * samples + at.sample, rays * samples);
    const Ray ray = ray_from<features>(scene, hit, surface, direction, scene.occlusion.distance);
    open += transmittance<features>(scene, tracer, ray, hit);
  }
  return open / rays;
}

/// The opacity of the shadow where a ray meets the ground: the share of light that the scene takes
/// away from there.
template <Features features, class Tracer>
HOST_DEVICE float ground_shadow(const SceneView& scene, const Tracer& tracer, const Camera& camera,
                                const Ray& ray, SampleIndex at) {
  const Occlusion& around = scene.occlusion;
  const float distance = (around.ground_height - ray.origin.y) / ray.direction.y;
  // Render space keeps the scene within a few units of its origin; past this lies no shadow.
  constexpr float horizon = 1e6f;
  if (!(ray.direction.y < 0.0f && distance > 0.0f && distance < horizon)) return 0.0f;
  glm::vec3 position = ray.origin + distance * ray.direction;
  position.y = around.ground_height;
  const glm::vec3 up(0.0f, 1.0f, 0.0f);
  const Surface ground{position, up, up, uncertainty_near(largest(absolute(position)))};

  const EnvironmentView& sky = scene.environment;
  float offered = largest(sky.sky(up, 1.0f));
  float taken = offered * (1.0f - ambient_occlusion<features>(scene, tracer, Hit{}, ground, at,
                                                              around.ground_rays));
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    const Light& light = scene.lights[i];
    const Incidence in = incidence<features>(light, camera, position, up);
    const float share = largest(light.color) * in.falloff * max(in.to_light.y, 0.0f);
    offered += share;
    if (!light.shadows || share == 0.0f) continue;
    taken += share * (1.0f - lamp_visibility<features>(
                                 scene, tracer, camera, Hit{}, ground, light, in,
                                 ShadowRays::of(at, scene.image.samples, penumbra_rays)));
  }
  return offered > 0.0f ? around.ground_opacity * taken / offered : 0.0f;
}

}  // namespace shadecast
