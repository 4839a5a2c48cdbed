#pragma once

#include "kernel/geometry/vectors.h"

// The base of glTF's material: GGX over metal and over a diffuse dielectric, as Cycles layers them.
// The marked part is also the Standard lighting of users' shaders, so it keeps to what embed.cmake
// can turn into HLSL.

namespace shadecast {

// BEGIN SHARED
/// GGX's width. A perfect mirror would show a point of light to no pixel.
HOST_DEVICE inline float ggx_alpha(float roughness) {
  return max(roughness, 0.03f) * max(roughness, 0.03f);
}

/// pi times the Trowbridge-Reitz distribution. The cross product gives the sine without the
/// cancellation that 1 - cos^2 suffers at the peak.
HOST_DEVICE inline float ggx(glm::vec3 normal, glm::vec3 halfway, float alpha) {
  const float cosine = glm::dot(normal, halfway);
  const glm::vec3 sine = glm::cross(normal, halfway);
  const float d = cosine * cosine * alpha * alpha + glm::dot(sine, sine);
  return cosine > 0.0f ? alpha * alpha / (d * d) : 0.0f;
}

/// The cosine times one more than twice Smith's lambda.
HOST_DEVICE inline float smith_root(float cosine, float alpha) {
  return sqrtf(alpha * alpha + (1.0f - alpha * alpha) * cosine * cosine);
}

/// Height-correlated masking and shadowing (Heitz 2014), over 4 nl nv.
HOST_DEVICE inline float smith_visibility(float nl, float nv, float alpha) {
  return 0.5f / (nl * smith_root(nv, alpha) + nv * smith_root(nl, alpha));
}

/// The weight of white in Schlick's (1994) Fresnel term.
HOST_DEVICE inline float schlick_weight(float cosine) {
  const float m = saturated(1.0f - cosine);
  return m * m * m * m * m;
}

/// Fresnel's equations for unpolarised light. `ior` is that of the far side over the near side's.
HOST_DEVICE inline float fresnel(float cosine, float ior) {
  const float g_squared = ior * ior - 1.0f + cosine * cosine;
  if (g_squared <= 0.0f) return 1.0f;
  const float g = sqrtf(g_squared);
  const float s = (g - cosine) / (g + cosine);
  const float p = (cosine * (g + cosine) - 1.0f) / (cosine * (g - cosine) + 1.0f);
  return 0.5f * s * s * (1.0f + p * p);
}

HOST_DEVICE inline float f0_from_ior(float ior) {
  return (ior - 1.0f) * (ior - 1.0f) / ((ior + 1.0f) * (ior + 1.0f));
}

/// Of one bounce on GGX facets: the share of light that comes out, and the means of Schlick's
/// weight and of glass's. These are rational fits to the integrals, within 0.01 for nv over 0.2.
HOST_DEVICE inline glm::vec3 ggx_albedo(float a, float nv) {
  const float v = max(nv, 0.02f), m = 1.0f - v, mm = m * m;
  const float lost = a *
                     (0.01302f * a + v * (0.14251f + a * (2.85531f * a - 0.10659f - 0.01055f * v) -
                                          0.04674f * v)) /
                     (v * v * (1.0f - a * (1.37834f + 0.06511f * a)) + 0.9728f * a * a +
                      a * v * (4.39494f * a - 0.88015f));
  const float metal = (mm * (mm * (0.46016f + 0.62855f * mm) - 0.03609f) +
                       a * m * (0.30888f + 0.09294f * mm + 0.15883f * a)) /
                      (1.0f + a * (31.6145f + m * (80.0375f * m - 100.749f) + 31.3435f * a));
  const float glass = (mm * (0.10745f + mm * (0.16039f + 0.71682f * mm)) +
                       a * m * (0.21222f - 0.21121f * mm + 0.34358f * a)) /
                      (1.0f + a * (13.4911f + m * (50.1471f * m - 53.7244f) + 19.6205f * a));
  return saturated(glm::vec3(1.0f - lost, metal, glass));
}

/// The factor that restores the light which bounces between facets before it comes out (Turquin
/// 2019), for facets of that mean reflectance.
HOST_DEVICE inline glm::vec3 lost_energy_gain(glm::vec3 reflectance, float a, float albedo) {
  const float mean_lost = a * (0.25265f + a * (1.01789f - 0.68743f * a));
  return 1.0f + reflectance * (1.0f - mean_lost) / (1.0f - reflectance * mean_lost) *
                    ((1.0f - albedo) / albedo);
}

/// The base as seen from one direction. A facet reflects `constant` + `schlick` times Schlick's
/// weight + `glassy` times Fresnel's term.
struct PbrBase {
  glm::vec3 diffuse;
  glm::vec3 specular;  ///< The glossy lobe's albedo.
  glm::vec3 constant;
  glm::vec3 schlick;
  glm::vec3 glassy;
  float alpha;
  float ior;
};

/// `metal` and `dielectric` are their shares. The dielectric reflects `facing` at normal incidence,
/// and rises to white along the curve of `ior`. What it does not reflect reaches the diffuse
/// colour.
HOST_DEVICE inline PbrBase pbr_base(glm::vec3 color, float metal, float dielectric,
                                    glm::vec3 facing, float ior, float roughness, float nv) {
  PbrBase base;
  base.alpha = ggx_alpha(roughness);
  base.ior = ior;
  const glm::vec3 albedo = ggx_albedo(base.alpha, nv);
  const float own = f0_from_ior(ior);
  const glm::vec3 rise = (1.0f - facing) / (1.0f - own);
  const glm::vec3 gain = lost_energy_gain(facing + 0.05f * (1.0f - facing), base.alpha, albedo.x);
  // The fit is for an index of 1.5. Towards 1, and past 2.2, the rise is confined to ever flatter
  // angles.
  const float grazing =
      albedo.z * sqrtf(saturated(2.0f * fabsf(ior - 1.0f))) * saturated(5.0f / (ior * ior));
  const glm::vec3 reflected = gain * albedo.x * (facing + (1.0f - facing) * grazing);
  base.diffuse =
      color * dielectric * saturated(1.0f - max(reflected.x, max(reflected.y, reflected.z)));
  base.specular = dielectric * reflected;
  base.constant = dielectric * gain * (facing - rise * own);
  base.glassy = dielectric * gain * rise;
  base.schlick = glm::vec3(0.0f, 0.0f, 0.0f);
  if (metal > 0.0f) {
    const glm::vec3 tint = saturated(color);
    const glm::vec3 share =
        metal * lost_energy_gain(tint + (1.0f - tint) / 21.0f, base.alpha, albedo.x);
    base.specular += share * albedo.x * (tint + (1.0f - tint) * albedo.y);
    base.constant += share * tint;
    base.schlick = share * (1.0f - tint);
  }
  return base;
}

/// At a high index Fresnel's term dips before it rises. A tinted dielectric scales up that curve,
/// and would reflect less than nothing, so the dip is left out as in Cycles.
HOST_DEVICE inline glm::vec3 facet_reflectance(PbrBase base, float cosine) {
  return base.constant + base.schlick * schlick_weight(cosine) +
         base.glassy * max(fresnel(cosine, base.ior), f0_from_ior(base.ior));
}

/// pi * BRDF * nl of white facets.
HOST_DEVICE inline float ggx_lobe(float alpha, glm::vec3 normal, glm::vec3 halfway,
                                  glm::vec3 to_light, float nv) {
  const float nl = glm::dot(normal, to_light);
  return nl > 0.0f ? nl * ggx(normal, halfway, alpha) * smith_visibility(nl, nv, alpha) : 0.0f;
}

/// How far the reflection's mean direction leans from the mirror's to the normal. A dielectric's
/// leans less, as it reflects most at flat angles.
HOST_DEVICE inline float ggx_lean(float alpha, float metallic) {
  return alpha * (metallic + (1.0f - metallic) * (0.45f + 0.35f * alpha));
}
// END SHARED

HOST_DEVICE inline float widened(float alpha, float blur) {
  return min(sqrtf(alpha * alpha + blur * blur), 1.0f);
}

/// The mean of `ggx_lobe` over a disc whose half-angle has that sine. The disc spreads the half
/// vector by about half of that angle, but adds nothing to GGX's long tail. So its part of the
/// width goes to a peak with a steep edge, or a mirror would show a wide glow around the sun.
HOST_DEVICE inline float ggx_lobe_under_disc(float sine, float alpha, glm::vec3 normal,
                                             glm::vec3 halfway, glm::vec3 to_light, float nv) {
  const float blur = 0.5f * sine, width = widened(alpha, blur);
  const float square = alpha * alpha + blur * blur, per_square = 1.0f / square;
  // Across the plane of the reflection, the disc spreads it by as much again as 1 / cosine.
  const float cosine = max(glm::dot(halfway, to_light), 0.01f);
  const float per_across = 1.0f / (cosine * cosine * alpha * alpha + blur * blur);
  const glm::vec3 sines = glm::cross(normal, halfway);
  const float across = glm::dot(sines, to_light), upright = max(glm::dot(normal, halfway), 0.0f);
  const float tilt = max(glm::dot(sines, sines) - across * across * blur * blur * per_across, 0.0f);
  // The bound keeps the power finite. The integral of 1 / (1 + x^4) is 1 / 0.9.
  const float x = min(tilt * per_square, 1e4f);
  const float peak = 0.9f * per_square / (1.0f + x * x * x * x);
  const float d = upright * upright * width * width + tilt;
  const float facets = glm::mix(width * width / (d * d), peak, blur * blur * per_square) * cosine *
                       sqrtf(square * per_across);
  const float nl = glm::dot(normal, to_light);
  return nl > 0.0f ? nl * facets * smith_visibility(nl, nv, width) : 0.0f;
}

/// A facet's normal, in proportion to how much of it the eye sees (Dupuy and Benyoub 2023). The
/// surface's is +Z. `around` is a point on the unit circle, and `outward` in 0..1. Not unit length.
HOST_DEVICE inline glm::vec3 visible_facet(glm::vec3 to_eye, float alpha, glm::vec2 around,
                                           float outward) {
  const glm::vec3 stretch(alpha, alpha, 1.0f);
  const glm::vec3 eye = unit(to_eye * stretch);
  const float z = (1.0f - outward) * (1.0f + eye.z) - eye.z;
  return (glm::vec3(sqrtf(saturated(1.0f - z * z)) * around, z) + eye) * stretch;
}

/// The same on any surface, and of unit length.
HOST_DEVICE inline glm::vec3 sample_visible_facet(glm::vec3 normal, glm::vec3 to_eye, float alpha,
                                                  glm::vec2 u) {
  const glm::mat3 basis = basis_around(normal);
  return unit_or(basis * visible_facet(to_eye * basis, alpha, around_circle(u.x), u.y), normal);
}

/// The density, by solid angle, of the eye's reflection in such a facet.
HOST_DEVICE inline float reflection_pdf(float alpha, glm::vec3 normal, glm::vec3 halfway,
                                        float nv) {
  return ggx(normal, halfway, alpha) / (2.0f * pi * (nv + smith_root(nv, alpha)));
}

}  // namespace shadecast
