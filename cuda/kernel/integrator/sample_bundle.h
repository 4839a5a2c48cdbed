#pragma once

#include "kernel/integrator/camera_ray.h"
#include "kernel/integrator/visibility.h"

// A pixel's samples go through their layers side by side, so that those on one smooth piece of a
// surface can share a shading, as in MSAA.

namespace shadecast {

/// A place to shade, for one or more samples of a pixel.
struct ShadingSite {
  Hit hit;             ///< It may not be located yet.
  glm::vec2 position;  ///< In the image.
  float weight;        ///< The samples' sum of its opacity, times what lies before it lets pass.
  int sample;          ///< The first of them.
  int count;

  /// A small triangle's plane may stand for its neighbours.
  HOST_DEVICE float min_barycentric_allowed() const { return count > 1 ? -1.0f : 0.0f; }

  /// Narrower than the samples' area, since a trilinear filter blurs more than their box would.
  HOST_DEVICE FilterWidth filter(FilterWidth of_one) const {
    return {of_one.pixels * (1.0f + 0.17f * (count - 1))};
  }
};

/// How many of a pixel's samples go in one bundle.
HOST_DEVICE inline int bundle_width(const SceneView& scene, Sampling sampling) {
  const bool has_edges = sampling == Sampling::lit &&
                         (scene.has_shadows || scene.transport.integrator != Integrator::direct);
  return has_edges || scene.image.samples > max_sharing_samples ? 1 : scene.image.samples;
}

/// Not where the colour may jump within a pixel, nor on a sphere whose highlight is as small as
/// one.
HOST_DEVICE inline bool may_share(const ObjectsView& scene, const Camera& camera, const Hit& hit) {
  if (has_sharp_steps(scene.material_of(hit))) return false;
  if (!scene.geometry.is_sphere(hit.primitive)) return true;
  const Sphere sphere = scene.geometry.spheres[scene.geometry.sphere_index(hit.primitive)];
  return sphere.radius > 24.0f * camera.pixel_width_at(sphere.center);
}

template <Features features, class Tracer>
struct SampleBundle {
  const SceneView& scene;
  const Tracer& tracer;
  const Camera& camera;
  PixelKeys visibility;
  Sampling sampling;
  SampleIndex first;

  /// Calls `shade(shading)` for all that `count` samples see. Returns the sum of their opacity that
  /// is the ground's shadow.
  template <class Shade>
  HOST_DEVICE_INLINED float walk(int count, Shade shade) const {
    constexpr bool layered = has(features, feature::layers);
    Hit hits[max_sharing_samples];
    LayerCursor cursors[layered ? max_sharing_samples : 1];
    float hidden[max_sharing_samples] = {};   // By the layers so far.
    float weights[max_sharing_samples] = {};  // Of the layer at hand.
    float on_ground = 0.0f;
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
                   scene.occlusion.ground_opacity > 0.0f) {
          on_ground += through * ground_shadow<features>(scene, tracer, camera, ray_of(i).ray(),
                                                         {first.x, first.y, first.sample + i});
        }
        if (!layered || !hits[i] || 1.0f - hidden[i] <= negligible) live &= ~(1U << i);
      }
      while (waiting != 0) {
        const Run run = smooth_run(hits, waiting);
        waiting &= ~run.samples;
        ShadingSite shading = place(hits, run);
        if (layered) {
          shading.weight = 0.0f;
          for (int i = 0; i < max_sharing_samples; ++i) {
            shading.weight += (run.samples >> i & 1) != 0 ? weights[i] : 0.0f;
          }
        }
        shade(shading);
      }
    }
    return on_ground;
  }

 private:
  /// Samples, as bits.
  struct Run {
    unsigned samples;
    unsigned on_neighbours = 0;  ///< Those that are not on the first one's primitive.
  };

  HOST_DEVICE CameraRay<features, Tracer> ray_of(int i) const {
    const int sample = first.sample + i;
    return {scene,      tracer, camera,
            visibility, sample, glm::vec2(first.x, first.y) + scene.pattern[sample]};
  }

  /// The first of the `waiting` samples, and those that may share its shading: they are on its
  /// primitive, or on a triangle that shares a vertex with it, and so its normal and coordinates.
  HOST_DEVICE Run smooth_run(const Hit* hits, unsigned waiting) const {
    Run run{waiting & ~(waiting - 1)};
    if (run.samples == waiting) return run;
    const Hit& lead = hits[lowest_bit(waiting)];
    if (!may_share(scene, camera, lead)) return run;
    const GeometryView& geometry = scene.geometry;
    for (unsigned rest = waiting & ~run.samples; rest != 0; rest &= rest - 1) {
      const Hit& hit = hits[lowest_bit(rest)];
      if (hit.part != lead.part || hit.back != lead.back) continue;
      if (hit.primitive != lead.primitive) {
        if (geometry.is_sphere(hit.primitive) || geometry.is_sphere(lead.primitive) ||
            scene.material_of(lead).shading == Shading::flat ||
            !share_a_vertex(geometry.triangles[lead.primitive],
                            geometry.triangles[hit.primitive])) {
          continue;
        }
        run.on_neighbours |= rest & ~(rest - 1);
      }
      run.samples |= rest & ~(rest - 1);
    }
    return run;
  }

  /// At the middle of a run's samples, on whichever of their triangles holds that.
  HOST_DEVICE ShadingSite place(const Hit* hits, Run run) const {
    const int lead = lowest_bit(run.samples), count = bit_count(run.samples);
    const Hit& own = hits[lead];
    ShadingSite shading{{own.distance, own.primitive, own.part, own.u, own.v, own.back},
                        ray_of(lead).position,
                        static_cast<float>(count),
                        first.sample + lead,
                        count};
    if (count == 1) return shading;
    shading.hit.distance = 0.0f;
    const glm::vec2 middle = glm::vec2(first.x, first.y) + scene.pattern.middle_of(run.samples);
    if (run.on_neighbours == 0) {
      shading.position = middle;
      return shading;
    }
    // No ray may start from a plane that only stands for the surface.
    float best =
        scene.material_of(own).transmission > 0.0f ? -1e-6f : shading.min_barycentric_allowed();
    for (unsigned rest = run.on_neighbours | 1U << lead; rest != 0 && best < 0.0f;
         rest &= rest - 1) {
      const Hit& other = hits[lowest_bit(rest)];
      const float least = min_barycentric(barycentrics_through(
          camera, middle, PlacedTriangle<features>(scene.geometry, other).positions()));
      if (!(least > best)) continue;
      best = least;
      shading.hit.primitive = other.primitive;
      shading.position = middle;
    }
    return shading;
  }
};

}  // namespace shadecast
