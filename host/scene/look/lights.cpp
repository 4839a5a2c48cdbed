#include "scene/look/lights.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "scene/viewpoint.h"

namespace shadecast {
namespace {

// The default light. A white surface that faces the key light comes close to white without
// clipping, and one that faces away keeps its colour.
constexpr float default_ambient = 0.24f;

/// Traced light stays in the world, where the default camera would have it.
std::vector<Light> default_rig(const SceneDescription& scene) {
  const auto lamp = [&](glm::vec3 to_light, glm::vec3 color, bool casts) {
    Light light{
        .shadows = casts, .follows_camera = true, .color = color, .to_light = unit(to_light)};
    if (scene.integrator == Integrator::direct) return light;
    const CameraDescription usual;
    const glm::mat3 axes =
        upright_axes(orbit_direction(usual.azimuth_degrees, usual.elevation_degrees));
    return Light{
        .shadows = true, .color = color, .to_light = axes * light.to_light, .radius = 0.2f};
  };
  return {lamp({-0.5f, 0.7f, 0.55f}, {0.70f, 0.68f, 0.64f}, scene.shadows),  // Key.
          lamp({0.8f, 0.0f, 0.6f}, {0.13f, 0.14f, 0.17f}, false)};           // Fill.
}

/// `space` takes the lamp's own units to render space.
Light build_light(const LightDescription& source, const SceneDescription& scene,
                  const RenderSpace& space) {
  constexpr double reach = far_away;
  Light light = source.light;
  light.shadows |= scene.integrator != Integrator::direct;
  light.color = working_color(light.color, scene) * source.intensity;
  light.position = glm::clamp(space.from_scene(source.position), -reach, reach);
  light.range = static_cast<float>(std::clamp(source.range * space.scale, 1.0 / reach, reach));
  if (light.type == Light::Type::area) {
    // Its first side is level. The bounds keep its area, times a distance, within a float.
    const glm::mat3 axes = upright_axes(light.to_light);
    const glm::vec2 half = glm::clamp(0.5 * space.scale * source.size, 1e-9, 1e9);
    light.across = -half.x * axes[0];
    light.up = half.y * axes[1];
  } else if (light.type != Light::Type::directional) {
    light.radius = static_cast<float>(std::min(source.radius * space.scale, reach));
  }
  return light;
}

}  // namespace

glm::vec3 working_color(glm::vec3 color, const SceneDescription& scene) {
  return scene.image.linear ? srgb_to_linear(color) : color;
}

Environment build_environment(const SceneDescription& scene) {
  Environment around;
  around.ambient =
      scene.ambient ? working_color(*scene.ambient, scene) : glm::vec3(default_ambient);
  around.is_even = scene.integrator != Integrator::direct;
  around.studio_follows_camera = !scene.lights;
  if (!scene.environment) return around;
  const EnvironmentDescription& sky = *scene.environment;
  around.panorama_tint =
      working_color(scene.ambient.value_or(glm::vec3(1.0f)), scene) * sky.intensity;
  around.to_panorama =
      glm::rotate(glm::mat4(1.0f), -glm::radians(sky.rotate_degrees), glm::vec3(0.0f, 1.0f, 0.0f));
  if (!sky.image) {
    around.ambient = around.panorama_tint * working_color(sky.color, scene);
    around.is_even = true;
  }
  return around;
}

std::vector<Light> build_lights(const SceneDescription& scene, const RenderSpace& space,
                                const Bounds& subject) {
  if (!scene.lights) return scene.environment ? std::vector<Light>{} : default_rig(scene);
  RenderSpace from_lamps = space;
  if (scene.lights_follow_subject) {
    const double side = subject.longest_side();
    from_lamps = {(space.origin - subject.center()) / side, space.scale * side};
  }
  std::vector<Light> lights;
  for (const LightDescription& source : *scene.lights) {
    lights.push_back(build_light(source, scene, from_lamps));
  }
  if (scene.random_light != nullptr) {
    // Random views draw from the name alone.
    Random random(scene.seed, "light of " + scene.seed_name);
    lights.push_back(build_light(scene.random_light(random), scene, from_lamps));
  }
  return lights;
}

void add_suns(const PanoramaImage& panorama, const Environment& environment,
              std::vector<Light>& lights) {
  for (Light sun : panorama.suns) {
    sun.color *= environment.panorama_tint;
    sun.to_light = sun.to_light * environment.to_panorama;
    lights.push_back(sun);
  }
}

}  // namespace shadecast
