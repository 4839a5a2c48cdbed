#pragma once

#include "geometry/camera.h"

namespace shadecast {

struct Light {
  enum class Type : std::uint8_t { directional, point, spot };

  Type type = Type::directional;
  bool shadows = false;
  bool follows_camera = false;  ///< A directional light whose `to_light` is in camera space.
  glm::vec3 color{1.0f};        ///< Times the intensity.
  glm::vec3 to_light{0.0f, 0.0f, 1.0f};  ///< Unit. For a spot, the reverse of its axis.
  glm::vec3 position{0.0f};
  float range = 10.0f;
  float cos_outer = 0.0f;  ///< Where a spot's light ends.
  float cos_inner = 1.0f;  ///< Where it starts to fade.
};

/// How a light reaches a point.
struct Incidence {
  glm::vec3 to_light;
  float distance;
  float falloff;
};

/// Unity's built-in curve: 1 / (1 + 25 q), faded to zero over the last fifth of the range.
HOST_DEVICE inline float point_falloff(float distance, float range) {
  const float q = (distance / range) * (distance / range);
  return saturated((1.0f - q) / 0.36f) / (1.0f + 25.0f * q);
}

HOST_DEVICE inline Incidence incidence(const Light& light, const Camera& camera, glm::vec3 point) {
  if (light.type == Light::Type::directional) {
    return {light.follows_camera ? camera.to_world(light.to_light) : light.to_light, far_away,
            1.0f};
  }
  const glm::vec3 offset = light.position - point;
  const float distance = glm::length(offset);
  const glm::vec3 to_light = unit(offset);
  float falloff = point_falloff(distance, light.range);
  if (light.type == Light::Type::spot) {
    falloff *= smooth_step(light.cos_outer, light.cos_inner, glm::dot(to_light, light.to_light));
  }
  return {to_light, distance, falloff};
}

}  // namespace shadecast
