#pragma once

#include "film/accumulate.h"
#include "material/map_sampler.h"

// What a ray sees, surface by surface. A `Tracer` offers:
//   Hit primary(ray, sample)       the nearest hit of one of the pixel's camera rays
//   Hit nearest(ray, accept)       the nearest hit that `accept` takes
//   bool any(ray, accept)          whether there is one

namespace shadecast {

/// How much of a ray the surface stops.
template <Features features>
HOST_DEVICE float opacity(const Material& material, const MapSampler<features>& maps) {
  float alpha = 1.0f;
  if (material.alpha_mode != AlphaMode::opaque) {
    alpha = saturated(material.color.a * maps.color(material.color_map).a * maps.vertex_color().a *
                      maps.number(material.opacity_map));
  }
  if (material.alpha_mode == AlphaMode::mask) alpha = alpha >= material.alpha_cutoff ? 1.0f : 0.0f;
  if (material.transmission > 0.0f) {
    // Without refraction, clear glass would vanish if it stopped nothing.
    constexpr float glass = 0.25f;
    const float metal = material.metallic * maps.number(material.metallic_map);
    const float clear = material.transmission * maps.number(material.transmission_map);
    alpha *= glm::mix(1.0f, glass, saturated(clear * (1.0f - metal)));
  }
  return alpha;
}

/// Unfiltered, so that colour, shadows and passes agree on where a cut-out ends.
template <Features features>
HOST_DEVICE float opacity(const ObjectsView& scene, const Ray& ray, const Hit& hit) {
  const Material& material = scene.material_of(hit);
  return is_opaque(material) ? 1.0f : opacity(material, MapSampler<features>(scene, ray, hit));
}

/// Takes the hits behind `layer`. A ray through a shared edge hits both triangles, and a doubled
/// face has a back twin; neither is a second layer.
struct Behind {
  Hit layer;

  HOST_DEVICE bool operator()(const Hit& hit) const {
    if (!precedes(layer, hit)) return false;
    return !coincide(layer, hit) || (hit.back == layer.back && hit.part != layer.part);
  }
};

template <class Tracer>
HOST_DEVICE Hit next_layer(const Tracer& tracer, Ray ray, const Hit& hit) {
  ray.near = greater(ray.near, hit.distance / (coincidence * coincidence));
  return tracer.nearest(ray, Behind{hit});
}

/// Ties are not transitive, so three nearly coincident surfaces could take turns for ever.
inline constexpr int max_layers = 4096;

/// Takes the front faces of one material.
struct FrontOf {
  const ObjectsView& scene;
  const Material* material;

  HOST_DEVICE bool operator()(const Hit& hit) const {
    return !hit.back && &scene.material_of(hit) == material;
  }
};

/// Both sides of a face are drawn. But glTF authors, who count on culling, build two-sided sheets
/// from two single-sided faces a little apart. So the back of one gives way to such a partner.
template <Features features, class Tracer>
HOST_DEVICE Hit front_of_sheet(const ObjectsView& scene, const Tracer& tracer, Ray ray,
                               const Hit& hit) {
  if (!hit.back) return hit;
  const Material& material = scene.material_of(hit);
  if (!material.single_sided || !is_opaque(material)) return hit;
  const glm::vec3 normal = surface_at<features>(scene.geometry, ray, hit, false).face_normal;
  const float cosine = greater(-glm::dot(normal, ray.direction), 0.25f);
  ray.near = hit.distance;
  ray.far = hit.distance + scene.geometry.parts[hit.part].sheet_gap / cosine;
  const Hit partner = tracer.nearest(ray, FrontOf{scene, &material});
  return partner ? partner : hit;
}

/// Takes every hit but those of one triangle.
struct OtherThan {
  Hit own;

  HOST_DEVICE bool operator()(const Hit& hit) const { return !hit.same_primitive(own); }
};

/// Takes opaque hits, and notes whether it passed over others.
struct OpaqueOtherThan {
  const ObjectsView& scene;
  Hit own;
  bool& passed_over;

  HOST_DEVICE bool operator()(const Hit& hit) const {
    if (hit.same_primitive(own)) return false;
    const bool opaque = is_opaque(scene.material_of(hit));
    passed_over |= !opaque;
    return opaque;
  }
};

/// The share of light that gets along a ray which leaves the surface of `own`.
template <Features features, class Tracer>
HOST_DEVICE float transmittance(const ObjectsView& scene, const Tracer& tracer, const Ray& ray,
                                Hit own) {
  // A sphere can shadow itself, a flat triangle cannot.
  if (scene.geometry.is_sphere(own.primitive)) own.primitive = Hit::none;
  if constexpr (!has(features, feature::layers)) {
    return tracer.any(ray, OtherThan{own}) ? 0.0f : 1.0f;
  } else {
    bool has_layers = false;
    if (tracer.any(ray, OpaqueOtherThan{scene, own, has_layers})) return 0.0f;
    float light = 1.0f;
    Hit hit{.distance = 0.0f};
    for (int layer = 0; has_layers && light > negligible && layer < max_layers; ++layer) {
      hit = next_layer(tracer, ray, hit);
      if (!hit) break;
      if (!hit.same_primitive(own)) light *= 1.0f - opacity<features>(scene, ray, hit);
    }
    return light;
  }
}

}  // namespace shadecast
