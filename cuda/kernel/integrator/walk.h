#pragma once

#include "kernel/integrator/camera_ray.h"
#include "kernel/integrator/radiance.h"

// One sample's walk through its layers, for the `centre` passes and for users' shaders.

namespace shadecast {

/// How far a walk has come. One for `centre` passes ends at the first solid hit, with the shading
/// normal in `sum`.
struct Walk : LayerSum {
  Hit hit;
  LayerCursor cursor;

  /// Adds a layer of straight colour.
  HOST_DEVICE void cover(Sampling sampling, glm::vec3 color, glm::vec3 alpha) {
    if (sampling != Sampling::centre) return add(color * alpha, 1.0f - alpha);
    if (alpha.x + alpha.y + alpha.z < 3 * 0.5f) return;
    sum = color;
    through = glm::vec3(0.0f);
  }
};

/// What a walk is for. `pass` is any of those that the sampling serves.
struct Purpose {
  Sampling sampling;
  Pass pass = picture_pass;
};

HOST_DEVICE inline glm::vec3 clamped(glm::vec3 light, float most) {
  const auto one = [=](float c) { return min(max(c, 0.0f), most); };
  return {one(light.r), one(light.g), one(light.b)};
}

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

/// The same for any purpose.
template <Features features, class Tracer>
HOST_DEVICE_INLINED glm::vec3 shown(const SampleContext<Tracer>& context, Purpose purpose,
                                    const Ray& ray, const Hit& hit) {
  const SceneView& scene = context.scene;
  if (purpose.sampling != Sampling::lit) {
    return unlit<features>(purpose, {scene, ray, hit, context.camera, context.filter},
                           -ray.direction);
  }
  return clamped(radiance<features>(context, ray, hit),
                 has(features, feature::tone_map) ? scene.image.brightest_sample : 1.0f);
}

template <Features features, class Tracer>
struct Walker {
  const SceneView& scene;
  const Tracer& tracer;
  const Camera& camera;
  Purpose purpose;
  SampleIndex at;
  Ray ray;
  PixelKeys visibility;

  HOST_DEVICE Walker(const SceneView& seen, const Tracer& finder, const Camera& eye, Purpose wanted,
                     SampleIndex sample, PixelKeys listed = {})
      : scene(seen),
        tracer(finder),
        camera(eye),
        purpose(wanted),
        at(sample),
        ray(eye.ray_through(image_position())),
        visibility(listed) {}

  HOST_DEVICE SampleContext<Tracer> context() const {
    return {scene, tracer, camera, at, scene.sample_filter};
  }

  HOST_DEVICE glm::vec2 image_position() const {
    return glm::vec2(at.x, at.y) +
           (purpose.sampling == Sampling::centre ? glm::vec2(0.5f) : scene.pattern[at.sample]);
  }

  /// Goes on until the end, and returns false; or until `is_foreign(hit)`, for a surface that the
  /// caller will add itself before it calls again.
  template <class IsForeign>
  HOST_DEVICE_INLINED bool advance(Walk& walk, IsForeign is_foreign) const {
    const CameraRay<features, Tracer> own{scene,      tracer,    camera,
                                          visibility, at.sample, image_position()};
    while (!walk.ended()) {
      const float alpha =
          own.advance(purpose.sampling, largest(walk.through), walk.hit, walk.cursor, is_foreign);
      if (!walk.hit) break;
      if (is_foreign(walk.hit)) return true;
      own.locate_own(ray, walk.hit);
      walk.cover(purpose.sampling, shown<features>(context(), purpose, ray, walk.hit),
                 glm::vec3(alpha));
      if (!has(features, feature::layers)) break;
    }
    if (has(features, feature::occlusion) && purpose.sampling == Sampling::lit && !walk.hit &&
        scene.occlusion.ground_opacity > 0.0f) {
      walk.through *= 1.0f - ground_shadow<features>(scene, tracer, camera, ray, at);
    }
    return false;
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
