#pragma once

#include "kernel/film/accumulate.h"
#include "kernel/material/map_sampler.h"

// What a ray sees, surface by surface. A `Tracer` offers:
//   Hit nearest(ray, accept)           the nearest hit that `accept` takes
//   Hit primary(ray, sample, accept)   the same for one of the pixel's camera rays
//   bool any(ray, accept)              whether there is one

namespace shadecast {

/// What glass stops of a ray that does not refract. Clear glass would vanish if it were nothing.
inline constexpr float plain_glass = 0.25f;

/// Under `direct` no refracted ray carries light into glass's shadow, so a shadow ray goes through.
template <Features features>
inline constexpr float glass_shadow = has(features, feature::traced) ? 1.0f : plain_glass;

/// How much of a ray the surface stops, if clear glass stops `glass` of it.
template <class Maps>
HOST_DEVICE float opacity(const Material& material, const Maps& maps, float glass) {
  float alpha = 1.0f;
  if (material.alpha_mode != AlphaMode::opaque) {
    alpha = saturated(material.color.a * maps.alpha(material.color_map) * maps.vertex_color().a *
                      maps.number(material.opacity_map));
  }
  if (material.alpha_mode == AlphaMode::mask) alpha = alpha >= material.alpha_cutoff ? 1.0f : 0.0f;
  if (material.transmission > 0.0f && glass < 1.0f) {
    const float metal = material.metallic * maps.number(material.metallic_map);
    const float clear = material.transmission * maps.number(material.transmission_map);
    alpha *= glm::mix(1.0f, glass, saturated(clear * (1.0f - metal)));
  }
  return alpha;
}

/// Whether `NoMaps` gives the material's opacity.
HOST_DEVICE inline bool has_even_opacity(const GeometryView& geometry, const Material& material) {
  if (material.transmission > 0.0f && (material.metallic_map || material.transmission_map)) {
    return false;
  }
  return material.alpha_mode == AlphaMode::opaque ||
         (!material.color_map && !material.opacity_map && geometry.colors.empty() &&
          geometry.sphere_colors.empty());
}

struct NoMaps {
  HOST_DEVICE static float alpha(const TextureMap&) { return 1.0f; }
  HOST_DEVICE static float number(const TextureMap&) { return 1.0f; }
  HOST_DEVICE static glm::vec4 vertex_color() { return glm::vec4(1.0f); }
};

/// Unfiltered, so that colour, shadows and passes agree on where a cut-out ends. By default `pbr`
/// glass stops all of a ray, as it sends on one of its own.
template <Features features>
HOST_DEVICE float opacity(const ObjectsView& scene, const Ray& ray, const Hit& hit,
                          float pbr_glass = 1.0f, float other_glass = plain_glass) {
  const Material& material = scene.material_of(hit);
  if (is_opaque(material)) return 1.0f;
  return opacity(material, MapSampler<features>(scene, ray, hit),
                 material.model == Model::pbr ? pbr_glass : other_glass);
}

/// For hits that coincide. A ray through a shared edge hits both triangles, and a doubled face has
/// a back twin; neither is a second layer.
HOST_DEVICE inline bool is_another_layer(const Hit& layer, const Hit& hit) {
  return hit.back == layer.back && hit.part != layer.part;
}

/// Takes the hits behind `layer`.
struct Behind {
  Hit layer;

  HOST_DEVICE bool operator()(const Hit& hit) const {
    if (!precedes(layer, hit)) return false;
    return !coincide(layer, hit) || is_another_layer(layer, hit);
  }
};

template <class Tracer>
HOST_DEVICE Hit next_layer(const Tracer& tracer, Ray ray, const Hit& hit) {
  ray.near = max(ray.near, hit.distance / (coincidence * coincidence));
  return tracer.nearest(ray, Behind{hit});
}

/// Whether a ray that has passed so many layers must stop. That is noted for a warning.
HOST_DEVICE inline bool gives_up(const ObjectsView& scene, int layers) {
  if (layers < max_layers) return false;
  if (!scene.out_of_layers.empty()) scene.out_of_layers[0] = 1;
  return true;
}

/// Takes the opaque faces that give way to nothing.
struct Solid {
  const ObjectsView& scene;

  HOST_DEVICE bool operator()(const Hit& hit) const {
    const Material& material = scene.material_of(hit);
    return is_opaque(material) && !(hit.back && (material.single_sided || material.culled));
  }
};

/// Whether the camera looks through this face. glTF's authors count on culling, for outlines and
/// for sheets with two sides. But where nothing lies behind, a back face is better than a hole.
template <class Tracer>
HOST_DEVICE bool gives_way(const ObjectsView& scene, const Tracer& tracer, Ray ray,
                           const Hit& hit) {
  if (!hit.back) return false;
  const Material& material = scene.material_of(hit);
  if (material.culled) return true;
  ray.near = hit.distance;
  return material.single_sided && is_opaque(material) && tracer.any(ray, Solid{scene});
}

/// What a camera ray sees of a scene without layers: the same as passing all that `gives_way`.
template <class Tracer>
HOST_DEVICE Hit first_firm_hit(const ObjectsView& scene, const Tracer& tracer, const Ray& ray,
                               int sample) {
  for (bool takes_any = false;; takes_any = true) {
    bool passed_over = false;
    const Hit hit = tracer.primary(ray, sample, [&](const Hit& candidate) {
      const bool yields = !takes_any && candidate.back && scene.material_of(candidate).single_sided;
      passed_over |= yields;
      return !yields;
    });
    if (hit || !passed_over) return hit;
  }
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
                                Hit own, float glass = glass_shadow<features>) {
  // A sphere can shadow itself, a flat triangle cannot.
  if (scene.geometry.is_sphere(own.primitive)) own.primitive = Hit::none;
  if constexpr (!has(features, feature::layers)) {
    return tracer.any(ray, OtherThan{own}) ? 0.0f : 1.0f;
  } else {
    bool has_layers = false;
    if (tracer.any(ray, OpaqueOtherThan{scene, own, has_layers})) return 0.0f;
    float light = 1.0f;
    Hit hit{.distance = 0.0f};
    for (int layer = 0; has_layers && light > negligible && !gives_up(scene, layer); ++layer) {
      hit = next_layer(tracer, ray, hit);
      if (!hit) break;
      if (!hit.same_primitive(own)) light *= 1.0f - opacity<features>(scene, ray, hit, glass);
    }
    return light;
  }
}

/// Where a ray that leaves `own` stops. It passes a layer whose opacity is under `chance(layer)`.
template <Features features, class Tracer, class Chance>
HOST_DEVICE_APART Hit next_surface(const ObjectsView& scene, const Tracer& tracer, Ray ray, Hit own,
                                   Chance chance) {
  if (scene.geometry.is_sphere(own.primitive)) own.primitive = Hit::none;
  Hit hit{.distance = 0.0f};
  for (int layer = 0; !gives_up(scene, layer); ++layer) {
    hit = next_layer(tracer, ray, hit);
    if (!hit) break;
    if (!hit.same_primitive(own) && opacity<features>(scene, ray, hit) > chance(layer)) return hit;
  }
  return {};
}

}  // namespace shadecast
