#include "scene/viewpoint.h"

#include "io/error.h"

namespace shadecast {
namespace {

/// Below this sine, rounding would decide which way is up.
constexpr double parallel = 1e-9;

/// The directions to the lights whose shadows on the ground are short enough to frame.
std::vector<glm::dvec3> ground_shadow_lights(const Look& look, const glm::dmat3& camera_axes) {
  constexpr double lowest_sine = 0.4;
  std::vector<glm::dvec3> directions;
  for (const Light& light : look.lights) {
    const glm::dvec3 to_light =
        (light.follows_camera ? camera_axes : glm::dmat3(1.0)) * glm::dvec3(light.to_light);
    if (look.occlusion.ground_opacity > 0.0f && light.shadows &&
        light.type == Light::Type::directional && to_light.y > lowest_sine) {
      directions.push_back(to_light);
    }
  }
  return directions;
}

/// Slides each side of the view in until it touches the scene, less a margin.
Viewpoint framed(const Scene& scene) {
  const CameraDescription& camera = scene.camera;
  const glm::dmat3 axes =
      upright_axes(orbit_direction(camera.azimuth_degrees, camera.elevation_degrees), camera.up);
  const glm::dvec2 size(scene.image.width, scene.image.height);
  // The soft shadow on the ground needs room too, and a small image a whole pixel.
  const glm::dvec2 filled =
      glm::clamp(1.0 - 3.0 / size, 0.5, scene.look->occlusion.ground_opacity > 0.0f ? 0.8 : 0.9);
  const double tan_half =
      camera.ortho_height ? 0.0 : std::tan(glm::radians(camera.fov_degrees) / 2.0);
  const glm::dvec2 slope = tan_half * filled * size / size.y;
  const glm::dvec2 secant = glm::sqrt(1.0 + slope * slope);

  glm::dvec2 high(-HUGE_VAL), low(HUGE_VAL);
  double front = -HUGE_VAL;
  const auto fit = [&](glm::dvec3 center, double radius) {
    const glm::dvec3 at = center * axes;
    const glm::dvec2 spread = slope * at.z + radius * secant;
    high = {std::max(high.x, at.x + spread.x), std::max(high.y, at.y + spread.y)};
    low = {std::min(low.x, at.x - spread.x), std::min(low.y, at.y - spread.y)};
    front = std::max(front, at.z + radius);
  };
  const Shapes& shapes = scene.shapes;
  const std::vector<glm::dvec3> suns = ground_shadow_lights(*scene.look, axes);
  const auto fit_with_shadows = [&](glm::dvec3 center, double radius) {
    fit(center, radius);
    const double height = std::max(center.y - scene.look->occlusion.ground_height, 0.0);
    for (const glm::dvec3 sun : suns) fit(center - sun * height / sun.y, radius / sun.y);
  };
  // With a margin for the rounding of render space.
  Bounds visible;
  for (const glm::dvec3 corner : {shapes.visible.low, shapes.visible.high}) {
    visible.add(shapes.space.from_scene(corner), 1e-6);
  }
  shapes.geometry->for_each_run([&](const SharedMesh& run, const MeshInstance* instance) {
    for (std::uint32_t i = 0; i < run.vertex_count; ++i) {
      const glm::dvec3 position = shapes.geometry->position(run.first_vertex + i, instance);
      fit_with_shadows(glm::clamp(position, visible.low, visible.high), 0.0);
    }
  });
  // Every frame gets the same camera.
  for (int i = 0; i < 8 && shapes.spans_frames; ++i) fit_with_shadows(visible.corner(i), 0.0);
  for (const Sphere& sphere : shapes.geometry->spheres) {
    if (!shapes.spans_frames && visible.distance_to(sphere.center) <= 0.0)
      fit_with_shadows(sphere.center, sphere.radius);
  }

  double back = front + 0.1 * shapes.visible.longest_side() * shapes.space.scale;
  if (!camera.ortho_height) {
    const glm::dvec2 needed = (high - low) / (2.0 * slope);
    back = std::max({back, needed.x, needed.y});
  }
  return with_lens(scene, shapes.space.to_scene(axes * glm::dvec3((high + low) / 2.0, back)), axes);
}

/// Whether it is the scene's own framed camera, which may have come back through a camera file.
bool is_framed(const Viewpoint& viewpoint, const Scene& scene) {
  constexpr double rounding = 1e-5;
  const CameraDescription& camera = scene.camera;
  const glm::dvec3 back = orbit_direction(camera.azimuth_degrees, camera.elevation_degrees);
  return !camera.position && glm::distance(viewpoint.axes[2], back) < rounding &&
         glm::distance(viewpoint.position, framed(scene).position) <
             rounding * glm::distance(viewpoint.position, scene.shapes.visible.center());
}

/// The pixels that the scene's bounds can cover, with one to spare for rounding.
void bound_pixels(const Viewpoint& viewpoint, const Scene& scene, Camera& camera) {
  const glm::dvec2 size(scene.image.width, scene.image.height);
  camera.last = size;
  if (scene.look->occlusion.ground_opacity > 0.0f) return;
  Bounds seen;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 at =
        (scene.shapes.bounds.corner(corner) - viewpoint.position) * viewpoint.axes;
    const double depth = viewpoint.orthographic ? 1.0 : -at.z;
    if (!(depth > 0.0)) return;
    const glm::dvec2 offset = viewpoint.focal_length * glm::dvec2(at.x, -at.y) / depth;
    seen.add(glm::dvec3(viewpoint.principal_point + offset, 0.0));
  }
  camera.first = glm::clamp(glm::dvec2(seen.low) - 1.0, glm::dvec2(0.0), size);
  camera.last = glm::clamp(glm::dvec2(seen.high) + 2.0, glm::dvec2(0.0), size);
}

}  // namespace

glm::dvec3 orbit_direction(double azimuth_degrees, double elevation_degrees) {
  const double azimuth = glm::radians(azimuth_degrees), elevation = glm::radians(elevation_degrees);
  return {std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
          std::cos(azimuth) * std::cos(elevation)};
}

glm::dmat3 upright_axes(glm::dvec3 back, glm::dvec3 up) {
  glm::dvec3 right = glm::cross(up, back);
  if (glm::length(right) < parallel) {
    const glm::dvec3 across = std::abs(back.x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 0, -1);
    right = across - back * glm::dot(across, back);
  }
  right = glm::normalize(right);
  return {right, glm::cross(back, right), back};
}

Viewpoint perspective(glm::dvec3 position, const glm::dmat3& axes, double fov_degrees,
                      const ImageSettings& image) {
  const double focal_length = image.height / (2.0 * std::tan(glm::radians(fov_degrees) / 2.0));
  return {position, axes, glm::dvec2(focal_length), glm::dvec2(image.width, image.height) / 2.0};
}

Viewpoint with_lens(const Scene& scene, glm::dvec3 position, const glm::dmat3& axes) {
  Viewpoint viewpoint = perspective(position, axes, scene.camera.fov_degrees, scene.image);
  if (scene.camera.ortho_height) {
    viewpoint.orthographic = true;
    viewpoint.focal_length = glm::dvec2(scene.image.height / *scene.camera.ortho_height);
  }
  return viewpoint;
}

Viewpoint scene_viewpoint(const Scene& scene) {
  const CameraDescription& camera = scene.camera;
  if (!camera.position) return framed(scene);
  const glm::dvec3 back = *camera.position - camera.look_at.value_or(scene.shapes.visible.center());
  if (!(glm::length(back) > 0.0)) {
    throw Error("{}: camera: the direction from position to look_at is zero; move one of them",
                scene.name);
  }
  if (glm::length(glm::cross(camera.up, glm::normalize(back))) < parallel) {
    throw Error(
        "{}: camera.up: the camera looks along its up vector; set \"up\" across the view, "
        "such as {}",
        scene.name, std::abs(camera.up.z) < 0.5 ? "[0, 0, -1]" : "[0, 1, 0]");
  }
  return with_lens(scene, *camera.position, upright_axes(glm::normalize(back), camera.up));
}

Camera to_camera(const Viewpoint& viewpoint, const Scene& scene) {
  const RenderSpace& space = scene.shapes.space;
  const glm::dvec3 forward = -viewpoint.axes[2];
  // Floats are coarse far from the scene, and an orthographic camera can move up at no cost.
  double skipped = 0.0;
  if (viewpoint.orthographic && scene.look->occlusion.ground_opacity == 0.0f) {
    const Bounds& bounds = scene.shapes.bounds;
    skipped = std::max(
        glm::dot(bounds.center() - viewpoint.position, forward) - glm::length(bounds.size()), 0.0);
  }
  const glm::dvec3 position = space.from_scene(viewpoint.position + skipped * forward);
  const glm::dvec2 pixel_size =
      (viewpoint.orthographic ? space.scale : 1.0) / viewpoint.focal_length;
  // Far enough below `far_away` that no product in a box test overflows.
  constexpr double farthest = 1e12;
  const glm::dvec2 span = pixel_size * (glm::abs(viewpoint.principal_point) +
                                        glm::dvec2(scene.image.width, scene.image.height));
  if (!(glm::length(position) < farthest && glm::length(span) < farthest)) {
    throw Error(
        "{}: camera: the scene is too small to see from this far or with this wide a view; "
        "check their units",
        scene.name);
  }
  Camera camera{position,
                viewpoint.axes[0],
                viewpoint.axes[1],
                forward,
                pixel_size,
                viewpoint.principal_point,
                viewpoint.orthographic,
                static_cast<float>(skipped * space.scale)};
  bound_pixels(viewpoint, scene, camera);
  camera.fades_ground = scene.look->occlusion.ground_opacity > 0.0f && is_framed(viewpoint, scene);
  return camera;
}

}  // namespace shadecast
