#pragma once

#include "kernel/integrator/shadow_rays.h"

// The invisible floor that shows the scene's shadow. Under `baked`, the sky's part and that of the
// soft lamps come from a map, so they have no grain. All else takes rays for each pixel.

namespace shadecast {

HOST_DEVICE inline Surface ground_at(const SceneView& scene, float x, float z) {
  const glm::vec3 position(x, scene.occlusion.ground_height, z), up(0.0f, 1.0f, 0.0f);
  return {position, up, up, uncertainty_near(largest(absolute(position)))};
}

/// Where a camera ray meets the ground, if it does.
HOST_DEVICE inline bool meets_ground(const SceneView& scene, const Ray& ray, Surface& ground) {
  const float distance = (scene.occlusion.ground_height - ray.origin.y) / ray.direction.y;
  if (!(ray.direction.y < 0.0f && distance > 0.0f && distance < tuning::ground_horizon)) {
    return false;
  }
  const glm::vec3 position = ray.origin + distance * ray.direction;
  ground = ground_at(scene, position.x, position.z);
  return true;
}

template <Features features>
HOST_DEVICE bool has_ground_map(const SceneView& scene) {
  return has(features, feature::traced) && scene.ground_map.size > 0;
}

template <Features features>
HOST_DEVICE bool is_in_ground_map(const SceneView& scene, const Light& lamp) {
  if (!has_ground_map<features>(scene) || lamp.follows_camera) return false;
  const glm::vec2 middle = scene.ground_map.center;
  return is_soft(lamp, ground_at(scene, middle.x, middle.y).position);
}

HOST_DEVICE inline float sky_on_ground(const SceneView& scene) {
  return largest(scene.environment.sky({0.0f, 1.0f, 0.0f}, 1.0f));
}

template <Features features>
HOST_DEVICE float lamp_on_ground(const Light& lamp, const Camera& camera, const Surface& ground) {
  const Incidence in = incidence<features>(lamp, camera, ground.position, ground.normal);
  return largest(lamp.color) * in.falloff * max(in.to_light.y, 0.0f);
}

/// The opacity of the ground: the fraction of its light that the scene takes away.
/// `visibility_of(lamp)` is asked only of a lamp that casts shadows, lights the point, and is not
/// in the map. With a map, `open` is not read.
template <Features features, class VisibilityOf>
HOST_DEVICE float ground_shadow(const SceneView& scene, const Camera& camera,
                                const ShadingSite& site, const Surface& ground, float open,
                                VisibilityOf visibility_of) {
  GroundLight sum;
  if (has_ground_map<features>(scene)) {
    sum = scene.ground_map.at(ground.position);
  } else {
    sum.add(sky_on_ground(scene), open);
  }
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    const Light& lamp = scene.lights[i];
    if (is_in_ground_map<features>(scene, lamp)) continue;
    const float light = lamp_on_ground<features>(lamp, camera, ground);
    sum.add(light, lamp.shadows && light > 0.0f ? visibility_of(i) : 1.0f);
  }
  float opacity = scene.occlusion.ground_opacity;
  if (camera.fades_ground) {
    const glm::vec2 size(scene.image.width, scene.image.height);
    const glm::vec2 inside = (glm::min(site.position, size - site.position) - 1.0f) / size;
    opacity *= smooth_step(0.0f, tuning::ground_fade, inside.x) *
               smooth_step(0.0f, tuning::ground_fade, inside.y);
  }
  return sum.offered > 0.0f ? opacity * sum.taken / sum.offered : 0.0f;
}

/// What one source of light gives to one texel of the map. Source 0 is the sky, and the rest are
/// the lamps.
struct GroundTexel {
  const SceneView& scene;
  std::uint32_t index;
  std::uint32_t source;

  HOST_DEVICE Surface surface() const {
    const glm::vec2 place = scene.ground_map.position_of(index);
    return ground_at(scene, place.x, place.y);
  }

  /// If that is more than 0, it takes `tuning::ground_texel_rays`.
  HOST_DEVICE float offered() const {
    if (source == 0) return sky_on_ground(scene);
    const Light& lamp = scene.lights[source - 1];
    if (!is_in_ground_map<traced_features>(scene, lamp)) return 0.0f;
    return lamp_on_ground<traced_features>(lamp, Camera{}, surface());
  }

  HOST_DEVICE ShadowRay ray(int number, float& weight) const {
    const SurfacePoint at{{}, surface()};
    const std::uint32_t seed = mixed_bits(index);
    if (source > 0) {
      return lamp_shadow_ray<traced_features>(scene, Camera{}, at, scene.lights[source - 1], seed,
                                              number, number == 0, weight);
    }
    weight = 1.0f;
    const glm::vec3 direction =
        cosine_direction(at.surface.normal, Sequence(seed, number).next_pair());
    return shadow_ray_from<traced_features>(scene, at, direction, scene.occlusion.distance);
  }
};

}  // namespace shadecast
