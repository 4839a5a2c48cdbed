#pragma once

#include <string_view>

#include "kernel/geometry/exponentials.h"
#include "kernel/material/color.h"

// The lighting models of docs/lighting.md. Directions are unit length and leave the surface.

namespace shadecast {

enum class Model : std::uint8_t {
  unlit,
  lambert,
  half_lambert,
  phong,
  phong_classic,
  blinn_phong,
  toon_ramp,
  view_blinn_phong,
  pbr,  ///< In bsdf.h.
};

struct ModelRow {
  std::string_view name;
  Model value;
  float default_shininess;  ///< 1 for a model without a highlight.
};

/// In the order of the enumeration.
inline constexpr ModelRow models[] = {
    {"unlit", Model::unlit, 1.0f},
    {"lambert", Model::lambert, 1.0f},
    {"half-lambert", Model::half_lambert, 1.0f},
    {"phong", Model::phong, 10.0f},
    {"phong-classic", Model::phong_classic, 10.0f},
    {"blinn-phong", Model::blinn_phong, 128.0f},
    {"toon-ramp", Model::toon_ramp, 1.0f},
    {"view-blinn-phong", Model::view_blinn_phong, 48.0f},
    {"pbr", Model::pbr, 1.0f},
};

/// A material at one point, with its textures applied.
struct Reflectance {
  glm::vec3 albedo{1.0f};
  glm::vec3 specular{1.0f};
  float shininess = 1.0f;
  glm::vec3 ramp{1.0f};  ///< The ramp's colour at `ramp_position`.
};

/// x^s for x > 0, else 0. This settles 0^0.
HOST_DEVICE inline float highlight(float x, float shininess) {
  return x > 0.0f ? power_of_two(shininess * binary_logarithm(min(x, 1.0f))) : 0.0f;
}

/// Phong 1975: the eye against the mirrored light.
HOST_DEVICE inline float phong(glm::vec3 normal, glm::vec3 to_light, glm::vec3 to_eye,
                               float shininess) {
  const glm::vec3 mirrored = 2.0f * glm::dot(normal, to_light) * normal - to_light;
  return highlight(glm::dot(mirrored, to_eye), shininess);
}

/// Blinn 1977: the normal against the half vector, which is zero when to_light == -to_eye.
HOST_DEVICE inline float blinn_phong(glm::vec3 normal, glm::vec3 to_light, glm::vec3 to_eye,
                                     float shininess) {
  const glm::vec3 halfway = to_light + to_eye;
  // A shorter sum of unit vectors is only their rounding, and points anywhere.
  if (glm::dot(halfway, halfway) < 1e-12f) return 0.0f;
  return highlight(glm::dot(normal, unit(halfway)), shininess);
}

/// N.V / 2 + 1/2.
HOST_DEVICE inline float facing(glm::vec3 normal, glm::vec3 to_eye) {
  return 0.5f * glm::dot(normal, to_eye) + 0.5f;
}

HOST_DEVICE inline float ramp_position(glm::vec3 normal, glm::vec3 to_eye) {
  return smooth_step(0.0f, 1.0f, facing(normal, to_eye));
}

/// Whether falloff and shadows apply.
HOST_DEVICE inline bool is_attenuated(Model model) { return model != Model::toon_ramp; }

/// Whether a lamp behind the surface may add light.
HOST_DEVICE inline bool is_lit_from_behind(Model model) {
  return model != Model::lambert && model != Model::phong && model != Model::pbr;
}

/// What a model sends to the eye for each unit of a light's colour, before attenuation.
HOST_DEVICE inline glm::vec3 reflected(Model model, const Reflectance& at, glm::vec3 normal,
                                       glm::vec3 to_light, glm::vec3 to_eye) {
  const float cosine = glm::dot(normal, to_light);
  const float nl = max(cosine, 0.0f);
  const float nv = max(glm::dot(normal, to_eye), 0.0f);
  switch (model) {
    case Model::unlit:
    case Model::pbr: break;
    case Model::lambert: return at.albedo * nl;
    case Model::half_lambert: return at.albedo * (0.5f * cosine + 0.5f);
    case Model::phong:
      return at.albedo * nl * (1.0f + at.specular * phong(normal, to_light, to_eye, at.shininess));
    case Model::phong_classic:
      return at.albedo * nl + at.specular * phong(normal, to_light, to_eye, at.shininess);
    case Model::blinn_phong:
      return at.albedo * nl + at.specular * blinn_phong(normal, to_light, to_eye, at.shininess);
    case Model::toon_ramp: return at.albedo * at.ramp;
    case Model::view_blinn_phong:
      return (at.albedo * nv + at.specular * highlight(nv, at.shininess)) * at.ramp;
  }
  return glm::vec3(0.0f);
}

}  // namespace shadecast
