#pragma once

#include "material/color.h"
#include "material/pbr.h"

// What may lie over a `pbr` surface: cloth fibres (KHR_materials_sheen), and over those a lacquer
// (KHR_materials_clearcoat).

namespace shadecast {

struct Finish {
  glm::vec3 sheen{0.0f};
  float sheen_roughness = 1.0f;
  float coat = 0.0f;
  float coat_roughness = 0.0f;
  glm::vec3 coat_normal{0.0f};

  HOST_DEVICE bool is_bare() const { return coat == 0.0f && largest(sheen) == 0.0f; }
};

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

/// The share of light that the lacquer reflects.
HOST_DEVICE inline float coat_share(const Finish& finish, glm::vec3 to_eye) {
  return finish.coat * glm::mix(0.04f, 1.0f, schlick_weight(glm::dot(finish.coat_normal, to_eye)));
}

/// Puts the finish over `base`, given what white fibres and a perfect mirror of the lacquer's
/// roughness would send to the eye.
HOST_DEVICE inline glm::vec3 finished(const Finish& finish, glm::vec3 normal, glm::vec3 to_eye,
                                      glm::vec3 base, glm::vec3 fibres, glm::vec3 mirror) {
  const float albedo = sheen_albedo(finish.sheen_roughness, saturated(glm::dot(normal, to_eye)));
  const glm::vec3 cloth = base * (1.0f - largest(finish.sheen) * albedo) + finish.sheen * fibres;
  return glm::mix(cloth, mirror, coat_share(finish, to_eye));
}

/// `base` is the bare surface's answer to the same light.
HOST_DEVICE inline glm::vec3 finished_under_light(const Finish& finish, glm::vec3 base,
                                                  glm::vec3 normal, glm::vec3 to_light,
                                                  glm::vec3 to_eye) {
  const Microfacets mirror{glm::vec3(0.0f), glm::vec3(1.0f), 1.0f, finish.coat_roughness};
  return finished(finish, normal, to_eye, base,
                  glm::vec3(sheen_lobe(finish.sheen_roughness, normal, to_light, to_eye)),
                  pbr(mirror, finish.coat_normal, to_light, to_eye));
}

}  // namespace shadecast
