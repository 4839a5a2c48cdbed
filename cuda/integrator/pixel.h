#pragma once

#include "integrator/direct.h"

namespace shadecast {

/// What an antialiased pass shows of each surface.
enum class Quantity : std::uint8_t { color, albedo };

/// One ray's layers, blended front to back and premultiplied, without the background.
template <Features features, Quantity quantity, class Tracer>
HOST_DEVICE glm::vec4 trace_sample(const SceneView& scene, const Tracer& tracer,
                                   const Camera& camera, SampleIndex at) {
  const Ray ray =
      camera.ray_through(glm::vec2(at.x, at.y) +
                         sample_offset(at.sample, scene.image.samples, scene.image.lattice_step));
  const auto shade = [&](const Hit& hit) {
    const HitShader<features, Tracer> shader(scene, tracer, camera, ray, hit);
    return saturated(quantity == Quantity::color ? shader.color(at) : shader.albedo());
  };
  Hit hit = tracer.primary(ray, at.sample);
  if constexpr (features == Features::plain) {
    return hit ? glm::vec4(shade(hit), 1.0f) : glm::vec4(0.0f);
  } else {
    glm::vec4 sum(0.0f);
    for (int layer = 0; hit && layer < max_layers; ++layer) {
      const float alpha = opacity(scene, ray, hit);
      if (alpha > 0.0f) add_behind(sum, shade(front_of_sheet(scene, tracer, ray, hit)), alpha);
      if (sum.a >= 1.0f - negligible) return sum;
      hit = next_layer(scene, tracer, ray, hit);
    }
    if (quantity == Quantity::color && scene.surroundings.ground_opacity > 0.0f) {
      add_behind(sum, glm::vec3(0.0f), ground_shadow(scene, tracer, camera, ray, at));
    }
    return sum;
  }
}

HOST_DEVICE inline Rgba8 over_background(glm::vec4 premultiplied, const ImageSettings& image) {
  add_behind(premultiplied, image.background, image.background.a);
  return resolve(premultiplied, image.linear);
}

/// The albedo pass has no background.
template <Features features, Quantity quantity, class Tracer>
HOST_DEVICE Rgba8 shade_pixel(const SceneView& scene, const Tracer& tracer, const Camera& camera,
                              int x, int y) {
  const ImageSettings& image = scene.image;
  glm::vec4 sum(0.0f);
  if (camera.may_see(x, y)) {
    for (int sample = 0; sample < image.samples; ++sample) {
      sum += trace_sample<features, quantity>(scene, tracer, camera, {x, y, sample});
    }
    sum *= 1.0f / image.samples;
  }
  return quantity == Quantity::color ? over_background(sum, image) : resolve(sum, image.linear);
}

/// What the ray through a pixel's centre finds. All zeros stand for the background.
struct PixelGeometry {
  float depth = 0.0f;
  Rgba8 normal{};
  std::uint32_t id = 0;
};

HOST_DEVICE inline PixelGeometry pixel_geometry(const SceneView& scene, const Camera& camera,
                                                const Ray& ray, const Hit& hit, glm::vec3 normal) {
  if (scene.image.normals_in_camera_space) normal = camera.to_camera(normal);
  if (scene.image.normals_z_up) normal = {normal.x, -normal.z, normal.y};
  const float depth = hit.distance * glm::dot(ray.direction, camera.forward) + camera.skipped_depth;
  return {depth * scene.image.depth_scale, to_bytes({0.5f * normal + 0.5f, 1.0f}, false),
          scene.geometry.part_of(hit.primitive) + 1};
}

template <Features features, class Tracer>
HOST_DEVICE PixelGeometry probe_pixel(const SceneView& scene, const Tracer& tracer,
                                      const Camera& camera, int x, int y) {
  if (!camera.may_see(x, y)) return {};
  const Ray ray = camera.ray_through(glm::vec2(x, y) + 0.5f);
  const Hit hit = first_solid<features>(scene, tracer, ray);
  if (!hit) return {};
  return pixel_geometry(scene, camera, ray, hit,
                        HitShader<features, Tracer>(scene, tracer, camera, ray, hit).normal());
}

}  // namespace shadecast
