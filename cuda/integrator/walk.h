#pragma once

#include "film/pass_set.h"
#include "integrator/radiance.h"

// The one walk of a camera ray through the layers that it sees.

namespace shadecast {

/// How far a walk has come. One for `centre` passes ends at the first solid hit, with the shading
/// normal in `sum`.
struct Walk : LayerSum {
  Hit hit;
  int layers = 0;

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

/// Takes one sample's walk from layer to layer.
template <Features features, class Tracer>
struct Walker {
  const SceneView& scene;
  const Tracer& tracer;
  const Camera& camera;
  Purpose purpose;
  SampleIndex at;
  Ray ray;
  PixelMemo* memo;

  HOST_DEVICE Walker(const SceneView& seen, const Tracer& finder, const Camera& eye, Purpose wanted,
                     SampleIndex sample, PixelMemo* pixels_memo = nullptr)
      : scene(seen),
        tracer(finder),
        camera(eye),
        purpose(wanted),
        at(sample),
        ray(eye.ray_through(image_position())),
        memo(pixels_memo) {}

  HOST_DEVICE SampleContext<Tracer> context() const { return {scene, tracer, camera, at, memo}; }

  HOST_DEVICE glm::vec2 image_position() const {
    return glm::vec2(at.x, at.y) +
           (purpose.sampling == Sampling::centre
                ? glm::vec2(0.5f)
                : sample_offset(at.sample, scene.image.samples, scene.image.lattice_step));
  }

  /// Goes on until the end, and returns false; or until `is_foreign(hit)`, for a surface that the
  /// caller will add itself before it calls again.
  template <class IsForeign>
  HOST_DEVICE bool advance(Walk& walk, IsForeign is_foreign) const {
    constexpr bool layered = has(features, feature::layers);
    // Each shading may cast rays through all the layers. So deep ones that are too faint to change
    // a byte leave their opacity to the next, which bounds the number of shadings.
    constexpr int layers_shaded_alone = 32;
    float unshaded = 0.0f;
    if (walk.ended()) return false;
    walk.hit = walk.layers == 0 ? tracer.primary(ray, at.sample) : next(walk);
    for (; walk.hit; walk.hit = next(walk)) {
      ++walk.layers;
      if (is_foreign(walk.hit)) return true;
      if (layered && gives_way(scene, tracer, ray, walk.hit)) continue;
      // Glass is a surface, whatever its model lets through.
      const bool centre = purpose.sampling == Sampling::centre;
      float alpha = layered
                        ? opacity<features>(scene, ray, walk.hit, 1.0f, centre ? 1.0f : plain_glass)
                        : 1.0f;
      if (layered && !centre && walk.layers > layers_shaded_alone && alpha > 0.0f) {
        alpha += unshaded * (1.0f - alpha);
        unshaded = alpha * largest(walk.through) < 1.0f / 256.0f ? alpha : 0.0f;
        if (unshaded > 0.0f) continue;
      }
      if (centre ? alpha >= 0.5f : alpha > 0.0f) {
        walk.cover(purpose.sampling, shown(walk.hit), glm::vec3(alpha));
      }
      if (!layered || walk.ended()) return false;
    }
    if (has(features, feature::occlusion) && purpose.sampling == Sampling::lit &&
        scene.occlusion.ground_opacity > 0.0f) {
      walk.through *= 1.0f - ground_shadow<features>(scene, tracer, camera, ray, at);
    }
    return false;
  }

  /// The whole walk, through built-in materials.
  HOST_DEVICE Walk run() const {
    Walk walk;
    advance(walk, [](const Hit&) { return false; });
    return walk;
  }

  /// What a built-in material adds.
  HOST_DEVICE glm::vec3 shown(const Hit& hit) const {
    if (purpose.sampling != Sampling::lit) {
      return unlit({scene, ray, hit, camera, scene.image.samples});
    }
    const glm::vec3 light = radiance<features>(context(), ray, hit);
    const float most = has(features, feature::tone_map) ? scene.image.brightest_sample : 1.0f;
    const auto clamped = [=](float c) { return lesser(greater(c, 0.0f), most); };
    return {clamped(light.r), clamped(light.g), clamped(light.b)};
  }

  /// The same, for the purposes that need no light.
  HOST_DEVICE glm::vec3 unlit(const MaterialPoint<features>& point) const {
    if (purpose.sampling == Sampling::centre) return point.normal();
    glm::vec3 value(0.0f);
    for_each_pass([&]<Pass pass>(PassTag<pass> tag) {
      if constexpr (sampling_of<pass> == Sampling::blended) {
        if (pass == purpose.pass) {
          value = pass_value(tag, point, camera.to_eye(point.surface.position));
        }
      }
    });
    return saturated(value);
  }

 private:
  HOST_DEVICE Hit next(const Walk& walk) const {
    return gives_up(scene, walk.layers) ? Hit{} : next_layer(tracer, ray, walk.hit);
  }
};

/// One pixel of a pass that is `lit` or `blended`.
template <Features features, Pass pass, class Tracer>
HOST_DEVICE Rgba8 sampled_pixel(const SceneView& scene, const Tracer& tracer, const Camera& camera,
                                int x, int y) {
  const bool baked =
      has(features, feature::traced) && scene.transport.integrator == Integrator::baked;
  PixelMemo memo;
  FilmPixel<features> film(scene.image, sampling_of<pass> == Sampling::lit);
  const int samples = camera.may_see(x, y) ? scene.image.samples : 0;
  for (int i = 0; i < samples; ++i) {
    // The first sample may stand for the others, and the middle one of an odd number is the centre.
    const int sample = baked ? (i + samples / 2) % samples : i;
    film.add(Walker<features, Tracer>(scene, tracer, camera, {sampling_of<pass>, pass},
                                      {x, y, sample}, baked ? &memo : nullptr)
                 .run());
  }
  return film.develop();
}

/// Where a walk for the `centre` passes ended.
HOST_DEVICE inline CentreHit centre_hit(const SceneView& scene, const Camera& camera, int x, int y,
                                        const Walk& walk) {
  return {scene.image, camera, camera.ray_through(glm::vec2(x, y) + 0.5f),
          walk.ended() ? walk.hit : Hit{}, walk.sum};
}

template <Features features, class Tracer>
HOST_DEVICE CentreHit centre_hit(const SceneView& scene, const Tracer& tracer, const Camera& camera,
                                 int x, int y) {
  if (!camera.may_see(x, y)) return {scene.image, camera};
  const Walker<features, Tracer> walker(scene, tracer, camera, {Sampling::centre}, {x, y, 0});
  const Walk walk = walker.run();
  return {scene.image, camera, walker.ray, walk.ended() ? walk.hit : Hit{}, walk.sum};
}

}  // namespace shadecast
