#pragma once

#include "geometry/vectors.h"

// The metallic-roughness model of the glTF 2.0 specification, appendix B. The marked part is also
// the Standard lighting of users' shaders, so it keeps to what embed.cmake can turn into HLSL.

namespace shadecast {

// BEGIN SHARED
/// The weight of white in Schlick's (1994) Fresnel term.
HOST_DEVICE inline float schlick_weight(float cosine) {
  const float m = saturated(1.0f - cosine);
  return m * m * m * m * m;
}

/// pi times the Trowbridge-Reitz distribution. The cross product gives the sine without the
/// cancellation that 1 - cos^2 suffers at the peak.
HOST_DEVICE inline float ggx(glm::vec3 normal, glm::vec3 halfway, float alpha_squared) {
  const float cosine = glm::dot(normal, halfway);
  const glm::vec3 sine = glm::cross(normal, halfway);
  const float d = cosine * cosine * alpha_squared + glm::dot(sine, sine);
  return cosine > 0.0f ? alpha_squared / (d * d) : 0.0f;
}

/// Smith's masking for one direction, over twice its cosine.
HOST_DEVICE inline float smith_visibility(float cosine, float alpha_squared) {
  return 1.0f / (fabsf(cosine) + sqrtf(alpha_squared + (1.0f - alpha_squared) * cosine * cosine));
}

/// pi * BRDF * nl. `reflectance` is at normal incidence, and `dielectric` is that of the dielectric
/// alone, which shades the diffuse base.
HOST_DEVICE inline glm::vec3 pbr(glm::vec3 diffuse, glm::vec3 reflectance, float dielectric,
                                 float roughness, glm::vec3 normal, glm::vec3 to_light,
                                 glm::vec3 to_eye) {
  const float nl = glm::dot(normal, to_light);
  if (nl <= 0.0f) return glm::vec3(0.0f, 0.0f, 0.0f);
  // A perfect mirror would show a point of light to no pixel.
  const float alpha = greater(roughness, 0.03f) * greater(roughness, 0.03f);
  const glm::vec3 halfway = unit(to_light + to_eye);
  const float grazing = schlick_weight(glm::dot(to_eye, halfway));
  const float lobe = ggx(normal, halfway, alpha * alpha) * smith_visibility(nl, alpha * alpha) *
                     smith_visibility(glm::dot(normal, to_eye), alpha * alpha);
  return nl * (diffuse * (1.0f - glm::mix(dielectric, 1.0f, grazing)) +
               (reflectance * (1.0f - grazing) + grazing) * lobe);
}

/// The specular lobe's albedo is reflectance * x + y (Karis 2014, "Physically Based Shading on
/// Mobile": a fit to the split-sum table).
HOST_DEVICE inline glm::vec2 specular_albedo(float roughness, float nv) {
  const glm::vec4 r = roughness * glm::vec4(-1.0f, -0.0275f, -0.572f, 0.022f) +
                      glm::vec4(1.0f, 0.0425f, 1.04f, -0.04f);
  const float a = lesser(r.x * r.x, exp2f(-9.28f * nv)) * r.x + r.y;
  return glm::vec2(r.z - 1.04f * a, r.w + 1.04f * a);
}

/// What a surface sends to the eye, given the surroundings blurred for its two lobes.
HOST_DEVICE inline glm::vec3 pbr_ambient(glm::vec3 diffuse, glm::vec3 reflectance, float dielectric,
                                         float roughness, float nv, glm::vec3 irradiance,
                                         glm::vec3 reflection) {
  const glm::vec2 albedo = specular_albedo(roughness, nv);
  // Light that bounces between facets comes out too, or rough metals would be dark
  // (Fdez-Aguera 2019).
  const glm::vec3 once = reflectance * albedo.x + albedo.y;
  const float lost = 1.0f - albedo.x - albedo.y;
  const glm::vec3 fresnel = reflectance + (1.0f - reflectance) / 21.0f;
  const glm::vec3 again = once * fresnel * lost / (1.0f - saturated(fresnel) * lost);
  const float through = saturated(1.0f - dielectric * albedo.x - albedo.y);
  return once * reflection + (again + diffuse * through) * irradiance;
}
// END SHARED

}  // namespace shadecast
