#include "scene/look/look.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <numeric>

#include "io/error.h"
#include "scene/look/materials.h"

namespace shadecast {
namespace {

glm::vec3 decoded(glm::vec3 color, const SceneDescription& scene) {
  return scene.image.linear ? srgb_to_linear(color) : color;
}

// The default light. A white surface that faces the key light comes close to white without
// clipping, and one that faces away keeps its colour.
constexpr float default_ambient = 0.24f;

std::vector<Light> default_rig(bool shadows) {
  const auto lamp = [](glm::vec3 to_light, glm::vec3 color, bool casts) {
    return Light{
        .shadows = casts, .follows_camera = true, .color = color, .to_light = unit(to_light)};
  };
  return {lamp({-0.5f, 0.7f, 0.55f}, {0.70f, 0.68f, 0.64f}, shadows),  // Key.
          lamp({0.8f, 0.0f, 0.6f}, {0.13f, 0.14f, 0.17f}, false)};     // Fill.
}

std::vector<Light> build_lights(const SceneDescription& scene, const RenderSpace& space) {
  if (!scene.lights) return scene.environment ? std::vector<Light>{} : default_rig(scene.shadows);
  std::vector<Light> lights;
  for (const LightDescription& source : *scene.lights) {
    Light& light = lights.emplace_back(source.light);
    light.color = decoded(light.color, scene) * source.intensity;
    constexpr double reach = far_away;
    light.position = glm::clamp(space.from_scene(source.position), -reach, reach);
    light.range = static_cast<float>(std::clamp(source.range * space.scale, 1.0 / reach, reach));
  }
  return lights;
}

Environment build_environment(const SceneDescription& scene) {
  Environment around;
  around.ambient = scene.ambient ? decoded(*scene.ambient, scene) : glm::vec3(default_ambient);
  around.studio_follows_camera = !scene.lights;
  if (scene.environment) {
    around.panorama_tint =
        decoded(scene.ambient.value_or(glm::vec3(1.0f)), scene) * scene.environment->intensity;
    around.to_panorama =
        glm::rotate(glm::mat4(1.0f), -glm::radians(scene.environment->rotate_degrees),
                    glm::vec3(0.0f, 1.0f, 0.0f));
  }
  return around;
}

Occlusion build_occlusion(const SceneDescription& scene, const Shapes& shapes) {
  Occlusion around;
  const OcclusionDescription occlusion = scene.ambient_occlusion.value_or(OcclusionDescription{});
  around.rays = scene.ambient_occlusion ? occlusion.rays : 0;
  around.distance = static_cast<float>(std::min<double>(
      occlusion.distance.value_or(shapes.bounds.longest_side() / 4.0) * shapes.space.scale,
      far_away));
  if (scene.ground) {
    const double height = scene.ground->height.value_or(shapes.bounds.low.y);
    // Just below the height asked for, so that a base which lies on the ground still shades it.
    around.ground_height =
        static_cast<float>(shapes.space.from_scene(glm::dvec3(height)).y) - 1e-4f;
    around.ground_opacity = scene.ground->opacity;
    around.ground_rays = occlusion.rays;
  }
  return around;
}

/// The step of `sample_offset` that keeps samples farthest apart, across pixel borders too.
int best_lattice_step(int samples) {
  const int size = samples + 1;
  int best = 1, widest = 0;
  for (int step = 1; step < size; ++step) {
    if (std::gcd(step, size) != 1) continue;
    int closest = size * size;
    for (int x = 1; x * x < closest; ++x) {
      const int y = std::min(x * step % size, size - x * step % size);
      closest = std::min(closest, x * x + y * y);
    }
    if (closest >= widest) std::tie(best, widest) = std::pair(step, closest);
  }
  return best;
}

}  // namespace

Look build_look(const SceneDescription& scene, const Shapes& shapes, const Limits& limits,
                TextureCache& cache, std::vector<Repair>& repairs) {
  Look look;
  build_materials(scene, shapes.space, limits, cache, look, repairs);
  look.lights = build_lights(scene, shapes.space);
  look.environment = build_environment(scene);
  look.occlusion = build_occlusion(scene, shapes);
  if (scene.environment) look.panorama = cache.panorama(scene.environment->image, limits);
  return look;
}

ImageSettings build_image_settings(const SceneDescription& scene, const RenderSpace& space) {
  ImageSettings image = scene.image;
  image.background = {decoded(image.background, scene), image.background.a};
  image.lattice_step = best_lattice_step(image.samples);
  image.depth_scale = static_cast<float>(1.0 / space.scale);
  return image;
}

}  // namespace shadecast
