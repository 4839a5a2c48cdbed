#pragma once

#include "cpu/lane_surfaces.h"
#include "kernel/integrator/local_shading.h"

// `LocalShading` for many points at once, under round lamps without shadows and the built-in
// surroundings.

namespace shadecast {

/// A classic material at each point of a `SurfaceBatch`.
struct ClassicBatch {
  Lanes<glm::vec3> normal, albedo, specular, ramp;

  void set(int i, const Reflectance& at) {
    albedo.set(i, at.albedo), specular.set(i, at.specular), ramp.set(i, at.ramp);
  }
};

/// Adds to `light`.
void light_batch(const SceneView& scene, const Camera& camera, const Material& material,
                 const SurfaceBatch& points, const ClassicBatch& batch, Lanes<glm::vec3>& light);

/// The layers that a `pbr` material has besides its base.
enum class PbrKind : std::uint8_t { base, sheen, glass, all };

inline PbrKind kind_of(const Material& material) {
  const bool sheen = largest(material.sheen) > 0.0f, glass = material.transmission > 0.0f;
  if (material.coat > 0.0f || (sheen && glass)) return PbrKind::all;
  return sheen ? PbrKind::sheen : glass ? PbrKind::glass : PbrKind::base;
}

template <>
struct Lanes<SharpLobe> {
  Lanes<glm::vec3> weight, direction;
  Lanes<float> roughness;

  SharpLobe get(int i) const { return {weight.get(i), direction.get(i), roughness.get(i)}; }
  void set(int i, const SharpLobe& v) {
    weight.set(i, v.weight), direction.set(i, v.direction), roughness.set(i, v.roughness);
  }
};

template <>
struct Lanes<PbrInputs> {
  Lanes<glm::vec3> color, normal, specular_color, sheen, clearcoat_normal;
  Lanes<float> metallic, roughness, ior, specular, transmission, sheen_roughness, clearcoat,
      clearcoat_roughness;

  template <PbrKind kind>
  PbrInputs get(int i) const {
    PbrInputs in{color.get(i), normal.get(i),   metallic.get(i),      roughness.get(i),
                 ior.get(i),   specular.get(i), specular_color.get(i)};
    if (kind == PbrKind::glass || kind == PbrKind::all) in.transmission = transmission.get(i);
    if (kind == PbrKind::sheen || kind == PbrKind::all) {
      in.sheen = sheen.get(i), in.sheen_roughness = sheen_roughness.get(i);
    }
    if (kind == PbrKind::all) {
      in.clearcoat = clearcoat.get(i), in.clearcoat_roughness = clearcoat_roughness.get(i);
      in.clearcoat_normal = clearcoat_normal.get(i);
    }
    return in;
  }

  void set(int i, const PbrInputs& in, bool only_base) {
    color.set(i, in.color), normal.set(i, in.normal), specular_color.set(i, in.specular_color);
    metallic.set(i, in.metallic), roughness.set(i, in.roughness);
    ior.set(i, in.ior), specular.set(i, in.specular);
    if (only_base) return;
    transmission.set(i, in.transmission);
    sheen.set(i, in.sheen), sheen_roughness.set(i, in.sheen_roughness);
    clearcoat.set(i, in.clearcoat), clearcoat_roughness.set(i, in.clearcoat_roughness);
    clearcoat_normal.set(i, in.clearcoat_normal);
  }
};

/// A `pbr` material at each point of a `SurfaceBatch`.
struct PbrBatch {
  Lanes<PbrInputs> inputs;
  Lanes<float> occlusion;
  Lanes<SharpLobe> refracted, reflected;  ///< As in `Onward`. They are found for glass.
};

/// Adds to `light`.
void light_batch(const SceneView& scene, const Camera& camera, const Material& material,
                 const SurfaceBatch& points, PbrBatch& batch, Lanes<glm::vec3>& light);

}  // namespace shadecast
