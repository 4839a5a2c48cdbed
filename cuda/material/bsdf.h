#pragma once

#include "material/color.h"
#include "material/microfacets.h"

namespace shadecast {

/// Smoother fibres would shine only on the silhouette's own pixels.
inline constexpr float smoothest_sheen = 0.07f;

/// pi * BRDF * nl of white fibres: the distribution of Estevez and Kulla (2017), with the
/// visibility of Ashikhmin and Premoze (2007).
HOST_DEVICE inline float sheen_lobe(float roughness, glm::vec3 normal, glm::vec3 to_light,
                                    glm::vec3 to_eye) {
  const float nl = glm::dot(normal, to_light), nv = saturated(glm::dot(normal, to_eye));
  const glm::vec3 sine = glm::cross(normal, unit(to_light + to_eye));
  const float sine_squared = lesser(glm::dot(sine, sine), 1.0f);
  if (nl <= 0.0f || sine_squared == 0.0f) return 0.0f;
  const float sharpness = 1.0f / (roughness * roughness);
  return (2.0f + sharpness) * power(sine_squared, 0.5f * sharpness) * nl /
         (8.0f * (nl + nv - nl * nv));
}

/// A fit to that lobe's integral over the hemisphere.
HOST_DEVICE inline float sheen_albedo(float roughness, float nv) {
  return saturated((0.28f + 0.28f / roughness) * expf(-1.35f * nv / roughness));
}

/// The `pbr` model at one point: a base, cloth fibres over that (KHR_materials_sheen), and a
/// lacquer over both (KHR_materials_clearcoat). It knows no light or camera, only directions.
struct Bsdf {
  glm::vec3 diffuse{0.0f};      ///< Base colour, less the share that is metal.
  glm::vec3 reflectance{0.0f};  ///< At normal incidence.
  float dielectric = 0.0f;      ///< The reflectance that shades the diffuse base.
  float roughness = 0.0f;
  glm::vec3 sheen{0.0f};
  float sheen_roughness = 1.0f;
  float clearcoat = 0.0f;
  float clearcoat_roughness = 0.0f;
  glm::vec3 clearcoat_normal{0.0f};

  /// pi * BRDF * nl.
  HOST_DEVICE glm::vec3 evaluate(glm::vec3 normal, glm::vec3 to_light, glm::vec3 to_eye) const {
    const glm::vec3 base =
        pbr(diffuse, reflectance, dielectric, roughness, normal, to_light, to_eye);
    if (is_bare()) return base;
    return coated(normal, to_eye, base,
                  glm::vec3(sheen_lobe(sheen_roughness, normal, to_light, to_eye)),
                  pbr(glm::vec3(0.0f), glm::vec3(1.0f), 1.0f, clearcoat_roughness, clearcoat_normal,
                      to_light, to_eye));
  }

  /// What it sends to the eye under `around(direction, roughness)`: light from all sides, blurred.
  template <class Around>
  HOST_DEVICE glm::vec3 under(glm::vec3 normal, glm::vec3 to_eye, Around around) const {
    // A rough lobe leans from the mirror direction to the normal (Lagarde and de Rousiers 2014).
    const auto mirrored = [&](glm::vec3 axis, float rough) {
      return around(unit_or(glm::mix(glm::reflect(-to_eye, axis), axis, rough * rough), axis),
                    rough);
    };
    const glm::vec3 irradiance = around(normal, 1.0f);
    const float nv = saturated(glm::dot(normal, to_eye));
    const glm::vec3 base = pbr_ambient(diffuse, reflectance, dielectric, roughness, nv, irradiance,
                                       mirrored(normal, roughness));
    if (is_bare()) return base;
    return coated(normal, to_eye, base, irradiance * sheen_albedo(sheen_roughness, nv),
                  mirrored(clearcoat_normal, clearcoat_roughness));
  }

 private:
  HOST_DEVICE bool is_bare() const { return clearcoat == 0.0f && largest(sheen) == 0.0f; }

  /// Puts the layers over `base`, given what white fibres and a perfect mirror of the lacquer's
  /// roughness would send to the eye.
  HOST_DEVICE glm::vec3 coated(glm::vec3 normal, glm::vec3 to_eye, glm::vec3 base, glm::vec3 fibres,
                               glm::vec3 mirror) const {
    const float albedo = sheen_albedo(sheen_roughness, saturated(glm::dot(normal, to_eye)));
    const glm::vec3 cloth = base * (1.0f - largest(sheen) * albedo) + sheen * fibres;
    const float fresnel = glm::mix(0.04f, 1.0f, schlick_weight(glm::dot(clearcoat_normal, to_eye)));
    return glm::mix(cloth, mirror, clearcoat * fresnel);
  }
};

}  // namespace shadecast
