#pragma once

#include "kernel/integrator/camera/camera_ray.h"

// One sample's walk through its layers, for the `centre` passes and for users' shaders.

namespace shadecast {

/// How far a walk has come. One for `centre` passes ends at the first solid hit, with the shading
/// normal in `sum`.
struct Walk : LayerSum {
  Hit hit;
  LayerCursor cursor;
  float alpha = 0.0f;  ///< Of `hit`.

  /// Adds a layer of straight colour.
  HOST_DEVICE void cover(Sampling sampling, glm::vec3 color, glm::vec3 opacity) {
    if (sampling != Sampling::centre) return add(color * opacity, 1.0f - opacity);
    if (opacity.x + opacity.y + opacity.z < 3 * 0.5f) return;
    sum = color;
    through = glm::vec3(0.0f);
  }
};

/// What a walk is for. `pass` is any of those that the sampling serves.
struct Purpose {
  Sampling sampling;
  Pass pass = picture_pass;
};

/// What a built-in material adds for a purpose that needs no light.
template <Features features>
HOST_DEVICE glm::vec3 unlit(Purpose purpose, const MaterialPoint<features>& point,
                            glm::vec3 to_eye) {
  if (purpose.sampling == Sampling::centre) return point.normal();
  glm::vec3 value(0.0f);
  for_each_pass([&]<Pass pass>(PassTag<pass> tag) {
    if constexpr (sampling_of<pass> == Sampling::blended) {
      if (pass == purpose.pass) value = pass_value(tag, point, to_eye);
    }
  });
  return saturated(value);
}

/// Why a walk has stopped. At all but the end, its caller adds what is there and goes on.
enum class WalkStop : std::uint8_t { end, foreign_surface, lit_surface, ground };

/// Sample `sample` of pixel (x, y).
struct SampleIndex {
  int x;
  int y;
  int sample;
};

template <Features features, class Tracer>
struct Walker {
  const SceneView& scene;
  Purpose purpose;
  CameraRay<features, Tracer> own;
  Ray ray;

  HOST_DEVICE Walker(const SceneView& seen, const Tracer& tracer, const Camera& camera,
                     Purpose wanted, SampleIndex at, PixelKeys keys = {})
      : scene(seen),
        purpose(wanted),
        own{seen,
            tracer,
            camera,
            keys,
            at.sample,
            glm::vec2(at.x, at.y) +
                (wanted.sampling == Sampling::centre ? glm::vec2(0.5f) : seen.pattern[at.sample])},
        ray(own.ray()) {}

  /// Adds the surfaces that need no light itself. It stops at one that does, and at any that
  /// `is_foreign`.
  template <class IsForeign>
  HOST_DEVICE_INLINED WalkStop advance(Walk& walk, IsForeign is_foreign) const {
    const bool is_lit = purpose.sampling == Sampling::lit;
    while (!walk.ended()) {
      walk.alpha =
          own.advance(purpose.sampling, largest(walk.through), walk.hit, walk.cursor, is_foreign);
      if (!walk.hit) {
        return is_lit && scene.occlusion.ground_opacity > 0.0f ? WalkStop::ground : WalkStop::end;
      }
      if (is_foreign(walk.hit)) return WalkStop::foreign_surface;
      own.locate_own(ray, walk.hit);
      if (is_lit) return WalkStop::lit_surface;
      const MaterialPoint<features> point(scene, ray, walk.hit, own.camera, scene.sample_filter);
      walk.cover(purpose.sampling, unlit(purpose, point, -ray.direction), glm::vec3(walk.alpha));
      if (!has(features, feature::layers)) break;
    }
    return WalkStop::end;
  }

  /// Where the walk has stopped.
  HOST_DEVICE ShadingSite site(const Walk& walk) const {
    return {walk.hit, own.position, 1.0f, own.sample, 1};
  }
};

/// Where a walk for the `centre` passes ended.
HOST_DEVICE inline CentreHit centre_hit(const SceneView& scene, const Camera& camera, int x, int y,
                                        const Walk& walk) {
  return {scene.image,
          scene.geometry,
          camera,
          camera.ray_through(glm::vec2(x, y) + 0.5f),
          walk.ended() ? walk.hit : Hit{},
          walk.sum};
}

template <Features features, class Tracer>
HOST_DEVICE_INLINED CentreHit centre_hit(const SceneView& scene, const Tracer& tracer,
                                         const Camera& camera, PixelKeys visibility, int x, int y) {
  const Walker<features, Tracer> walker(scene, tracer, camera, {Sampling::centre}, {x, y, 0},
                                        visibility);
  Walk walk;
  if (camera.may_see(x, y)) walker.advance(walk, NoneForeign{});
  return {scene.image, scene.geometry, camera, walker.ray, walk.ended() ? walk.hit : Hit{},
          walk.sum};
}

}  // namespace shadecast
