#pragma once

#include "kernel/integrator/shadow_rays.h"

// The `direct` integrator: the lamps, and the surroundings under ambient occlusion. The ground
// shows a shadow in this way under every integrator.

namespace shadecast {

/// The ambient light that apply_model.h asks for.
struct DirectAmbient {
  static constexpr bool is_baked = false;

  float open = 1.0f;

  HOST_DEVICE glm::vec3 irradiance(glm::vec3 sky, glm::vec3) const { return open * sky; }
};

/// How many of its pixel's ambient occlusion rays a site casts.
HOST_DEVICE inline int occlusion_ray_count(const SceneView& scene, const ShadingSite& site) {
  const int rays = site.hit ? scene.occlusion.rays : scene.occlusion.ground_rays;
  return (rays + scene.image.samples - 1) / scene.image.samples;
}

/// One of those. A pixel's rays are cosine-weighted on a Fibonacci spiral, which each pixel turns
/// and shifts by the R2 sequence (Roberts 2018) so that bands become fine grain.
template <Features features>
HOST_DEVICE ShadowRay occlusion_ray(const SceneView& scene, const ShadingSite& site,
                                    const SurfacePoint& at, int number, int count) {
  // Fractions of 2^32, whose sums wrap exactly: 1/p and 1/p^2 for the plastic number p, and the
  // golden ratio's inverse.
  constexpr std::uint32_t first = 3242174889U, second = 2447445414U, golden = 2654435769U;
  const int samples = scene.image.samples, ray = number * samples + site.sample;
  const glm::ivec2 pixel = site.pixel();
  const float turn = static_cast<float>(pixel.x * first + pixel.y * second + ray * golden);
  const float shift = static_cast<float>(pixel.x * second + pixel.y * golden) * 0x1p-32f;
  const glm::vec2 u(turn * 0x1p-32f, tuning::occlusion_disc * (ray + shift) / (count * samples));
  return shadow_ray_from<features>(scene, at, cosine_direction(at.surface.normal, u),
                                   scene.occlusion.distance);
}

/// Where a camera ray meets the ground, if it does.
HOST_DEVICE inline bool meets_ground(const SceneView& scene, const Ray& ray, Surface& ground) {
  const float height = scene.occlusion.ground_height;
  const float distance = (height - ray.origin.y) / ray.direction.y;
  if (!(ray.direction.y < 0.0f && distance > 0.0f && distance < tuning::ground_horizon)) {
    return false;
  }
  glm::vec3 position = ray.origin + distance * ray.direction;
  position.y = height;
  const glm::vec3 up(0.0f, 1.0f, 0.0f);
  ground = {position, up, up, uncertainty_near(largest(absolute(position)))};
  return true;
}

/// The opacity of the ground: the fraction of its light that the scene takes away.
/// `visibility_of(lamp)` is asked only of a lamp that casts shadows and lights the point.
template <Features features, class VisibilityOf>
HOST_DEVICE float ground_shadow(const SceneView& scene, const Camera& camera, const Surface& ground,
                                float open, VisibilityOf visibility_of) {
  float offered = largest(scene.environment.sky(ground.normal, 1.0f));
  float taken = offered * (1.0f - open);
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    const Light& lamp = scene.lights[i];
    const Incidence in = incidence<features>(lamp, camera, ground.position, ground.normal);
    const float light = largest(lamp.color) * in.falloff * max(in.to_light.y, 0.0f);
    offered += light;
    if (lamp.shadows && light > 0.0f) taken += light * (1.0f - visibility_of(i));
  }
  return offered > 0.0f ? scene.occlusion.ground_opacity * taken / offered : 0.0f;
}

}  // namespace shadecast
