#pragma once

#include "integrator/walk.h"

// A pixel of built-in materials. Its samples go through their layers side by side, so that those
// on one smooth piece of a surface can share a shading, as in MSAA.

namespace shadecast {

/// The filter width of a shading that stands for this many of a pixel's samples. It is narrower
/// than their area, since a trilinear filter blurs more than their box would.
HOST_DEVICE inline FilterWidth shared_filter_width(int shared, int samples) {
  return {filter_width(samples).pixels * (1.0f + 0.17f * (shared - 1))};
}

template <Features features, Pass pass, class Tracer>
class SampleBundle {
 public:
  static constexpr Sampling sampling = sampling_of<pass>;

  HOST_DEVICE SampleBundle(const SceneView& scene, const Tracer& tracer, const Camera& camera,
                           PixelHits lists, SampleIndex first, PixelMemo* memo)
      : scene_(scene),
        tracer_(tracer),
        camera_(camera),
        lists_(lists),
        first_(first),
        memo_(memo) {}

  /// The sum of `count` samples, premultiplied.
  HOST_DEVICE glm::vec4 sum(int count) const {
    constexpr bool layered = has(features, feature::layers);
    Hit hits[most_sharing_samples];
    LayerCursor cursors[layered ? most_sharing_samples : 1];
    float hidden[most_sharing_samples] = {};   // By the layers so far.
    float weights[most_sharing_samples] = {};  // Of the layer at hand.
    glm::vec4 total(0.0f);
    for (unsigned live = (1U << count) - 1; live != 0;) {
      unsigned waiting = 0;
      for (unsigned rest = live; rest != 0; rest &= rest - 1) {
        const int i = lowest_bit(rest);
        const float through = layered ? 1.0f - hidden[i] : 1.0f;
        const float alpha = ray_of(i).advance(sampling, through, hits[i], cursors[layered ? i : 0]);
        if (hits[i]) {
          waiting |= 1U << i;
          if (layered) hidden[i] += weights[i] = through * alpha;
        } else if (has(features, feature::occlusion) && sampling == Sampling::lit &&
                   scene_.occlusion.ground_opacity > 0.0f) {
          total.a +=
              through * ground_shadow<features>(scene_, tracer_, camera_, ray_of(i).ray(), at(i));
        }
        if (!layered || !hits[i] || 1.0f - hidden[i] <= negligible) live &= ~(1U << i);
      }
      while (waiting != 0) {
        const unsigned run = smooth_run(hits, waiting);
        waiting &= ~run;
        float weight = layered ? 0.0f : bit_count(run);
        for (unsigned rest = layered ? run : 0; rest != 0; rest &= rest - 1) {
          weight += weights[lowest_bit(rest)];
        }
        total += weight * glm::vec4(shade(hits, run), 1.0f);
      }
    }
    return total;
  }

 private:
  HOST_DEVICE SampleIndex at(int i) const { return {first_.x, first_.y, first_.sample + i}; }

  HOST_DEVICE glm::vec2 position_of(int i) const {
    return glm::vec2(first_.x, first_.y) + scene_.pattern[first_.sample + i];
  }

  HOST_DEVICE CameraRay<features, Tracer> ray_of(int i) const {
    return {scene_, tracer_, camera_, lists_, first_.sample + i, position_of(i)};
  }

  /// The first of the `waiting` samples, and those that may share its shading: they are on its
  /// primitive, or on a triangle that shares a vertex with it, and so its normal and coordinates.
  HOST_DEVICE unsigned smooth_run(const Hit* hits, unsigned waiting) const {
    unsigned run = waiting & ~(waiting - 1);
    if (run == waiting) return run;
    const Hit& lead = hits[lowest_bit(waiting)];
    const GeometryView& geometry = scene_.geometry;
    const Material& material = scene_.material_of(lead);
    if (has_sharp_steps(material) || is_small_sphere(lead)) return run;
    const bool joins = !geometry.is_sphere(lead.primitive) && material.shading != Shading::flat;
    for (unsigned rest = waiting & ~run; rest != 0; rest &= rest - 1) {
      const Hit& hit = hits[lowest_bit(rest)];
      if (hit.part != lead.part || hit.back != lead.back) continue;
      if (hit.primitive == lead.primitive ||
          (joins && !geometry.is_sphere(hit.primitive) &&
           share_a_vertex(geometry.triangles[lead.primitive], geometry.triangles[hit.primitive]))) {
        run |= rest & ~(rest - 1);
      }
    }
    return run;
  }

  /// Its highlight may be no larger than a pixel.
  HOST_DEVICE bool is_small_sphere(const Hit& hit) const {
    if (!scene_.geometry.is_sphere(hit.primitive)) return false;
    const Sphere sphere = scene_.geometry.spheres[scene_.geometry.sphere_index(hit.primitive)];
    return sphere.radius < 24.0f * camera_.pixel_width_at(sphere.center);
  }

  /// At the middle of a run of samples, on whichever of their triangles holds that.
  HOST_DEVICE glm::vec3 shade(const Hit* hits, unsigned run) const {
    const int lead = lowest_bit(run), count = bit_count(run);
    glm::vec2 position = position_of(lead);
    Hit hit = hits[lead];
    if (count > 1) {
      glm::vec2 middle(0.0f);
      for (unsigned rest = run; rest != 0; rest &= rest - 1) {
        middle += scene_.pattern.from_table(lowest_bit(rest));
      }
      middle = glm::vec2(first_.x, first_.y) + middle * (1.0f / count);
      const Ray ray = camera_.ray_through(middle);
      // A small triangle's plane may stand for its neighbours, but no ray may start from there.
      float best = scene_.material_of(hit).transmission > 0.0f ? -1e-6f : -1.0f;
      std::uint32_t tried = Hit::none;
      for (unsigned rest = run; rest != 0 && best < 0.0f; rest &= rest - 1) {
        Hit other = hits[lowest_bit(rest)];
        if (other.primitive == tried) continue;
        tried = other.primitive;
        const float least = locate<features>(scene_.geometry, camera_, middle, ray, false, other);
        if (!(least > best)) continue;
        best = least;
        hit = other;
        position = middle;
      }
    }
    const Ray ray = camera_.ray_through(position);
    if (!is_located(hit)) locate<features>(scene_.geometry, camera_, position, ray, true, hit);
    const SampleContext<Tracer> context{
        scene_, tracer_, camera_, at(lead), shared_filter_width(count, scene_.image.samples),
        memo_};
    return shown<features>(context, {sampling, pass}, ray, hit);
  }

  const SceneView& scene_;
  const Tracer& tracer_;
  const Camera& camera_;
  PixelHits lists_;
  SampleIndex first_;
  PixelMemo* memo_;
};

/// One pixel of a pass that is `lit` or `blended`, among those that the camera `may_see`.
template <Features features, Pass pass, class Tracer>
HOST_DEVICE Rgba8 sampled_pixel(const SceneView& scene, const Tracer& tracer, const Camera& camera,
                                PixelHits lists, int x, int y) {
  constexpr bool lit = sampling_of<pass> == Sampling::lit;
  const bool baked =
      has(features, feature::traced) && scene.transport.integrator == Integrator::baked;
  const int samples = scene.image.samples;
  const bool shares = !has(features, feature::traced) && samples <= most_sharing_samples &&
                      (!lit || !scene.has_shadows);
  const int width = shares ? samples : 1;
  PixelMemo memo;
  FilmPixel<features> film(scene.image, lit);
  for (int i = 0; i < samples; i += width) {
    // The first sample may stand for the others, and the middle one of an odd number is the centre.
    const int sample = baked ? (i + samples / 2) % samples : i;
    film.add(SampleBundle<features, pass, Tracer>(scene, tracer, camera, lists, {x, y, sample},
                                                  baked ? &memo : nullptr)
                 .sum(width));
  }
  return film.develop();
}

}  // namespace shadecast
