#pragma once

#include "kernel/integrator/camera/camera_ray.h"

// The camera stage. A few samples of a pixel go through their layers side by side, so that those on
// one smooth piece of a surface can share a shading, as in MSAA.

namespace shadecast {

/// How many of a pixel's samples go in one bundle.
HOST_DEVICE inline int bundle_width(const SceneView& scene, Sampling sampling) {
  if (sampling == Sampling::lit) return scene.pattern.bundle_width();
  return scene.image.samples > max_sharing_samples ? 1 : scene.image.samples;
}

/// `ray` is the camera's through the site.
template <Features features>
HOST_DEVICE void locate_site(const GeometryView& geometry, const Camera& camera, const Ray& ray,
                             ShadingSite& site) {
  if (is_located(site.hit)) return;
  locate<features>(geometry, camera, site.position, ray, site.min_barycentric_allowed(), site.hit);
}

/// Whether it is a metal that reflects the scene sharply all over.
HOST_DEVICE inline bool is_mirror(const Material& material) {
  const bool is_metal = material.specular_glossiness
                            ? largest(material.specular) > 0.5f && !material.specular_map
                            : material.metallic > 0.5f && !material.metallic_map;
  return material.model == Model::pbr && is_metal &&
         material.roughness < tuning::chain_roughness_high;
}

/// Not where the colour may jump within a pixel, nor on a sphere whose highlight is as small as
/// one.
template <Features features>
HOST_DEVICE bool may_share(const SceneView& scene, const Camera& camera, const Hit& hit) {
  const Material& material = scene.material_of(hit);
  if (has_sharp_steps(material) || (is_traced<features>(scene) && is_mirror(material)))
    return false;
  if (!scene.geometry.is_sphere(hit.primitive)) return true;
  const Sphere sphere = scene.geometry.spheres[scene.geometry.sphere_index(hit.primitive)];
  return sphere.radius > tuning::min_shared_sphere_pixels * camera.pixel_width_at(sphere.center);
}

/// Whether a triangle's normal turns so much that it may hold a whole highlight.
HOST_DEVICE inline bool is_bevel(const GeometryView& geometry, const Hit& hit) {
  const glm::uvec3 corners = geometry.triangles[hit.primitive].corners;
  const glm::vec3 a = geometry.normals[corners.x], b = geometry.normals[corners.y],
                  c = geometry.normals[corners.z];
  return min(glm::dot(a, b), min(glm::dot(b, c), glm::dot(c, a))) < tuning::min_sharing_cosine;
}

/// Whether two different primitives of a part share a vertex, and so its normal and coordinates.
HOST_DEVICE inline bool are_one_piece(const SceneView& scene, const Hit& a, const Hit& b) {
  const GeometryView& geometry = scene.geometry;
  return !geometry.is_sphere(a.primitive) && !geometry.is_sphere(b.primitive) &&
         scene.material_of(a).shading != Shading::flat &&
         share_a_vertex(geometry.triangles[a.primitive], geometry.triangles[b.primitive]);
}

/// The samples of one pixel.
template <Features features, Sampling sampling, class Tracer>
struct SampleBundles {
  const SceneView& scene;
  const Tracer& tracer;
  const Camera& camera;
  PixelKeys keys;
  glm::ivec2 pixel;

  /// Calls `shade(site)` for all that the samples from `first` up to `last` see, and
  /// `shade_ground(site)` for each that may see the ground. `first` starts a bundle.
  template <class Shade, class ShadeGround>
  HOST_DEVICE_INLINED void for_each_site(int first, int last, Shade shade,
                                         ShadeGround shade_ground) const {
    const int width = bundle_width(scene, sampling);
    for (; first < last; first += width) {
      walk(first, glm::min(width, last - first), shade, shade_ground);
    }
  }

  /// The same for the one bundle of `count` samples from `first`.
  template <class Shade, class ShadeGround>
  HOST_DEVICE_INLINED void walk(int first, int count, Shade shade, ShadeGround shade_ground) const {
    constexpr bool layered = has(features, feature::layers);
    Hit hits[max_sharing_samples];
    LayerCursor cursors[layered ? max_sharing_samples : 1];
    float hidden[max_sharing_samples] = {};   // By the layers so far.
    float weights[max_sharing_samples] = {};  // Of the layer at hand.
    for (unsigned live = (1U << count) - 1; live != 0;) {
      unsigned waiting = 0;
      for (unsigned rest = live; rest != 0; rest &= rest - 1) {
        const int i = lowest_bit(rest);
        const float through = layered ? 1.0f - hidden[i] : 1.0f;
        const float alpha =
            ray_of(first + i).advance(sampling, through, hits[i], cursors[layered ? i : 0]);
        if (hits[i]) {
          waiting |= 1U << i;
          if (layered) hidden[i] += weights[i] = through * alpha;
        } else if (has(features, feature::occlusion) && sampling == Sampling::lit &&
                   scene.occlusion.ground_opacity > 0.0f) {
          shade_ground(ShadingSite{{}, ray_of(first + i).position, through, first + i, 1});
        }
        if (!layered || !hits[i] || 1.0f - hidden[i] <= negligible) live &= ~(1U << i);
      }
      while (waiting != 0) {
        const Run run = smooth_run(hits, waiting);
        waiting &= ~run.samples;
        ShadingSite site = place(hits, first, run);
        if (layered) {
          site.weight = 0.0f;
          for (int i = 0; i < max_sharing_samples; ++i) {
            site.weight += (run.samples >> i & 1) != 0 ? weights[i] : 0.0f;
          }
        }
        shade(site);
      }
    }
  }

 private:
  /// Samples, as bits.
  struct Run {
    unsigned samples;
    unsigned on_neighbours = 0;  ///< Those that are not on the first one's primitive.
  };

  HOST_DEVICE CameraRay<features, Tracer> ray_of(int sample) const {
    return {scene, tracer, camera, keys, sample, glm::vec2(pixel) + scene.pattern[sample]};
  }

  /// The first of the `waiting` samples, and those that may share its shading: they are on its
  /// primitive, or on a triangle that shares a vertex with it, and so its normal and coordinates.
  HOST_DEVICE Run smooth_run(const Hit* hits, unsigned waiting) const {
    Run run{waiting & ~(waiting - 1)};
    if (run.samples == waiting) return run;
    const Hit& lead = hits[lowest_bit(waiting)];
    if (!may_share<features>(scene, camera, lead)) return run;
    const GeometryView& geometry = scene.geometry;
    for (unsigned rest = waiting & ~run.samples; rest != 0; rest &= rest - 1) {
      const Hit& hit = hits[lowest_bit(rest)];
      if (hit.part != lead.part || hit.back != lead.back) continue;
      if (hit.primitive != lead.primitive) {
        if (!are_one_piece(scene, lead, hit)) continue;
        // Once a neighbour has joined, the lead is known to be no bevel.
        if (is_traced<features>(scene) &&
            ((run.on_neighbours == 0 && is_bevel(geometry, lead)) || is_bevel(geometry, hit))) {
          continue;
        }
        run.on_neighbours |= rest & ~(rest - 1);
      }
      run.samples |= rest & ~(rest - 1);
    }
    return run;
  }

  /// At the middle of a run's samples, on whichever of their triangles holds that.
  HOST_DEVICE ShadingSite place(const Hit* hits, int first, Run run) const {
    const int lead = lowest_bit(run.samples), count = bit_count(run.samples);
    const Hit& own = hits[lead];
    ShadingSite site{{own.distance, own.primitive, own.part, own.u, own.v, own.back},
                     ray_of(first + lead).position,
                     static_cast<float>(count),
                     first + lead,
                     count,
                     run.samples >> lead};
    if (count == 1) return site;
    site.hit.distance = 0.0f;
    const glm::vec2 middle =
        glm::vec2(pixel) +
        scene.pattern.middle_of(has(features, feature::traced) ? first : 0, run.samples);
    if (run.on_neighbours == 0) {
      site.position = middle;
      site.is_planar = !scene.geometry.is_sphere(own.primitive);
      return site;
    }
    // No ray may start from a plane that only stands for the surface.
    const bool casts_rays =
        is_traced<features>(scene) || scene.material_of(own).transmission > 0.0f;
    float best = casts_rays ? -1e-6f : site.min_barycentric_allowed();
    for (unsigned rest = run.on_neighbours | 1U << lead; rest != 0 && best < 0.0f;
         rest &= rest - 1) {
      const Hit& other = hits[lowest_bit(rest)];
      const float least = min_barycentric(barycentrics_through(
          camera, middle, PlacedTriangle<features>(scene.geometry, other).positions()));
      if (!(least > best)) continue;
      best = least;
      site.hit.primitive = other.primitive;
      site.position = middle;
    }
    return site;
  }
};

}  // namespace shadecast
