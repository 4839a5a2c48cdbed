#include "scene/look/look.h"

#include <algorithm>
#include <numeric>

#include "io/error.h"
#include "scene/look/emitters.h"
#include "scene/look/lights.h"
#include "scene/look/materials.h"

namespace shadecast {
namespace {

Occlusion build_occlusion(const SceneDescription& scene, const Shapes& shapes) {
  Occlusion around;
  const OcclusionDescription occlusion = scene.ambient_occlusion.value_or(OcclusionDescription{});
  around.rays = scene.ambient_occlusion ? occlusion.rays : 0;
  around.distance = static_cast<float>(std::min<double>(
      occlusion.distance.value_or(shapes.visible.longest_side() / 4.0) * shapes.space.scale,
      far_away));
  if (scene.ground) {
    const double height = scene.ground->height.value_or(shapes.visible.low.y);
    // Just below the height asked for, so that a base which lies on the ground still shades it.
    around.ground_height =
        static_cast<float>(shapes.space.from_scene(glm::dvec3(height)).y) - 1e-4f;
    around.ground_opacity = scene.ground->opacity;
    around.ground_rays = occlusion.rays;
  }
  return around;
}

GroundGrid ground_grid(const Shapes& shapes, int resolution) {
  const glm::dvec3 center = shapes.space.from_scene(shapes.visible.center());
  const glm::dvec3 size = shapes.visible.size() * shapes.space.scale;
  // The margin holds the shadow's darkest part.
  const double margin = 0.05 * shapes.visible.longest_side() * shapes.space.scale;
  return {std::min(3 * resolution / 2 + 1, 512), glm::dvec2(center.x, center.z),
          0.5 * glm::dvec2(size.x, size.z) + margin};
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

/// Soft light has no more detail in a larger picture, so the grid grows more slowly than that. At
/// 256 pixels a surfel serves about eight of them.
int bake_resolution(const SceneDescription& scene) {
  const int pixels = std::max(scene.image.width, scene.image.height);
  return scene.bake.resolution.value_or(
      std::clamp(static_cast<int>(4.0 * std::sqrt(pixels)), 16, 512));
}

Look build_look(const SceneDescription& scene, const Shapes& shapes, const Bounds& subject,
                const Limits& limits, TextureCache& cache, SurfelLayoutCache& layouts,
                std::vector<Repair>& repairs) {
  Look look;
  build_materials(scene, shapes.space, limits, cache, look, repairs);
  if (scene.environment && scene.environment->image) {
    look.panorama = cache.panorama(*scene.environment->image, scene.integrator,
                                   scene.environment->is_visible, limits);
  }
  look.environment = build_environment(scene);
  look.environment.sampled_level = look.panorama->sampled_level;
  look.lights = build_lights(scene, shapes.space, subject);
  add_suns(*look.panorama, look.environment, look.lights);
  look.occlusion = build_occlusion(scene, shapes);
  look.transport = {scene.integrator, scene.bounces, scene.bake.paths};
  look.transport.brightest_bounce /= std::exp2(scene.exposure_stops);
  if (scene.integrator != Integrator::direct) list_emitters(*shapes.geometry, look);
  if (scene.integrator == Integrator::baked) {
    look.surfels = layouts.layout(shapes.geometry, subject.longest_side() * shapes.space.scale,
                                  bake_resolution(scene));
    if (look.occlusion.ground_opacity > 0.0f)
      look.ground_grid = ground_grid(shapes, bake_resolution(scene));
  }
  return look;
}

ImageSettings build_image_settings(const SceneDescription& scene, const RenderSpace& space) {
  ImageSettings image = scene.image;
  image.background = {working_color(image.background, scene), image.background.a};
  // Samples at one point differ only in their paths.
  if (scene.point_filter && scene.integrator != Integrator::path) image.samples = 1;
  image.lattice_step = scene.point_filter ? 0 : best_lattice_step(image.samples);
  image.shows_sky = scene.environment && scene.environment->is_visible;
  image.depth_scale = static_cast<float>(1.0 / space.scale);
  image.origin = space.origin;
  image.gain = std::exp2(scene.exposure_stops / (image.linear ? 1.0f : 2.2f));
  const bool clamps = scene.integrator == Integrator::direct && image.tone_map == ToneMap::none;
  image.brightest_sample = clamps ? 1.0f / image.gain : far_away;
  return image;
}

}  // namespace shadecast
