#pragma once

#include "kernel/material/map_sampler.h"

namespace shadecast {

/// What glass stops of a ray that does not refract. Clear glass would vanish if it were nothing.
inline constexpr float plain_glass = 0.25f;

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

}  // namespace shadecast
