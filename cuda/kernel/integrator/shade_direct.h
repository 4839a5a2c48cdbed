#pragma once

#include "kernel/integrator/shadow_rays.h"

// The `direct` integrator: the lamps, and the surroundings under ambient occlusion. The ground
// takes ambient occlusion too, unless it has a map.

namespace shadecast {

/// The ambient light that apply_model.h asks for.
struct DirectAmbient {
  static constexpr bool is_baked = false;

  float open = 1.0f;

  HOST_DEVICE static glm::vec3 sky_axis(glm::vec3 normal) { return normal; }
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

}  // namespace shadecast
