#pragma once

#include "integrator/layers.h"
#include "integrator/sampling.h"
#include "scene/scene_view.h"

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

/// The share of a lamp's light that its shadow leaves.
template <Features features, class Tracer>
HOST_DEVICE float lamp_visibility(const SceneView& scene, const Tracer& tracer, const Hit& hit,
                                  const Surface& surface, const Incidence& in) {
  // A flat face may still see a light that has set behind the smooth shape it stands in for. Models
  // that light such points would show the faces along their shadow's edge.
  if (glm::dot(surface.normal, in.to_light) < 0.0f &&
      glm::dot(surface.face_normal, in.to_light) > 0.0f) {
    return 0.0f;
  }
  return transmittance<features>(
      scene, tracer, ray_from<features>(scene, hit, surface, in.to_light, in.distance), hit);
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
  float offered = largest(sky.has_panorama() ? sky.panorama(up, 1.0f) : sky.ambient);
  float taken = offered * (1.0f - ambient_occlusion<features>(scene, tracer, Hit{}, ground, at,
                                                              around.ground_rays));
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    const Light& light = scene.lights[i];
    const Incidence in = incidence(light, camera, position);
    const float share = largest(light.color) * in.falloff * greater(in.to_light.y, 0.0f);
    offered += share;
    if (!light.shadows || share == 0.0f) continue;
    taken += share * (1.0f - lamp_visibility<features>(scene, tracer, Hit{}, ground, in));
  }
  return offered > 0.0f ? around.ground_opacity * taken / offered : 0.0f;
}

}  // namespace shadecast
