#pragma once

#include "kernel/material/microfacets.h"

// Glossy lobes in forms that can be integrated: over a panorama, and over a polygon.

namespace shadecast {

/// The reflectance at normal incidence for an index of 1.5.
inline constexpr float glass_f0 = 0.04f;

/// A lobe as a blurred panorama has it.
struct RoundLobe {
  glm::vec3 normal;  ///< Of the surface that reflects it.
  glm::vec3 axis;
  float roughness;
  float f0 = 1.0f;  ///< Roughly.

  /// The fraction of it that lies over a plane. Some lies under its own surface.
  HOST_DEVICE float fraction_over(glm::vec3 plane_normal) const {
    const float alpha = roughness * roughness, width = 2.0f * alpha / (1.0f + alpha);
    const float height = glm::dot(axis, plane_normal);
    return 0.5f + 0.5f * height * inverse_root(glm::mix(width * width, 1.0f, height * height));
  }
};

HOST_DEVICE inline glm::vec3 leaning_mirror(glm::vec3 normal, glm::vec3 to_eye, float lean) {
  return unit_or(glm::mix(glm::reflect(-to_eye, normal), normal, lean), normal);
}

HOST_DEVICE inline RoundLobe ggx_round_lobe(glm::vec3 normal, glm::vec3 to_eye, float alpha,
                                            float metallic, float f0) {
  // The bound keeps the weights of a black metal's taps from summing to zero.
  return {normal, leaning_mirror(normal, to_eye, ggx_lean(alpha, metallic)), sqrtf(alpha),
          max(f0, 0.01f)};
}

/// A lobe as a linearly transformed cosine (Heitz et al. 2016), plus a tail that is nearly matte.
/// The tail matters under a lamp that is a hundred times as bright as the sky.
struct CosineLobe {
  glm::vec3 normal;
  glm::vec3 axis;
  glm::vec3 side;    ///< Across the plane of incidence.
  glm::vec2 widths;  ///< In that plane and across it. A cosine's are 1.
  float shear = 0.0f;
  float tail = 0.0f;           ///< Its fraction of the whole.
  glm::vec3 tail_slope{0.0f};  ///< It is a cosine lobe times 1 + dot(tail_slope, direction).

  /// Takes a vector to where the lobe is the cosine around +Z.
  HOST_DEVICE glm::vec3 to_cosine(glm::vec3 v) const {
    const float along = glm::dot(axis, v);
    return {glm::dot(glm::cross(side, axis), v) * (1.0f / widths.x) + shear * along,
            glm::dot(side, v) * (1.0f / widths.y), along};
  }

  /// The same for a plane's normal.
  HOST_DEVICE glm::vec3 plane_to_cosine(glm::vec3 n) const {
    const float x = glm::dot(glm::cross(side, axis), n) * widths.x;
    return {x, glm::dot(side, n) * widths.y, glm::dot(axis, n) - shear * x};
  }

  HOST_DEVICE glm::vec3 from_cosine(glm::vec3 v) const {
    return glm::cross(side, axis) * (widths.x * (v.x - shear * v.z)) + side * (widths.y * v.y) +
           axis * v.z;
  }
};

HOST_DEVICE inline glm::vec3 across_incidence(glm::vec3 normal, glm::vec3 to_eye) {
  return unit_or(glm::cross(normal, to_eye), basis_around(normal)[0]);
}

/// One lookup of filtered importance sampling (Křivánek and Colbert 2008).
struct LobeTap {
  glm::vec3 direction;
  float weight;
  float pdf;
};

/// The reflection in a visible facet, as `sample_visible_facet` finds it, but in the plane of
/// incidence's own axes, so that a fixed pattern turns smoothly over a surface.
HOST_DEVICE inline LobeTap lobe_tap(const RoundLobe& lobe, glm::vec3 to_eye, glm::vec2 around,
                                    float outward) {
  const float alpha = lobe.roughness * lobe.roughness;
  const glm::vec3 side = across_incidence(lobe.normal, to_eye);
  const float nv = saturated(glm::dot(lobe.normal, to_eye));
  const glm::vec3 facet = visible_facet({sqrtf(1.0f - nv * nv), 0.0f, nv}, alpha, around, outward);
  const glm::vec3 halfway =
      unit(facet.x * glm::cross(side, lobe.normal) + facet.y * side + facet.z * lobe.normal);
  const glm::vec3 direction = glm::reflect(-to_eye, halfway);
  const float nl = max(glm::dot(lobe.normal, direction), 1e-6f);
  const float fresnel = glm::mix(lobe.f0, 1.0f, schlick_weight(glm::dot(to_eye, halfway)));
  // GCC runs no loop in SIMD lanes that copies a whole vector.
  return {{direction.x, direction.y, direction.z},
          fresnel * nl * smith_visibility(nl, nv, alpha),
          reflection_pdf(alpha, lobe.normal, halfway, nv)};
}

/// GGX's reflection with its Fresnel term. The numbers are least-squares fits to the logarithm of
/// the light from random squares over a dim sky, from small ones to half-spaces. The RMS error is
/// 5% for a metal, and 4% for a dielectric with a diffuse albedo of 0.015.
HOST_DEVICE inline CosineLobe ggx_cosine_lobe(glm::vec3 normal, glm::vec3 to_eye, float alpha,
                                              float f0) {
  // Rows: the lean, the width, its narrowing across, the shear, the tail, and its slope.
  constexpr float metal[6][6] = {{3.800f, -4.400f, 1.682f, -1.689f, 1.617f, -0.063f},
                                 {2.418f, -1.706f, -1.146f, 1.939f, 0.778f, 0.855f},
                                 {0.833f, 0.696f, 0.624f, -0.339f, -1.316f, -0.696f},
                                 {1.607f, -0.073f, 1.360f, -0.470f, -1.806f, -0.842f},
                                 {-0.838f, 3.781f, 0.839f, -0.900f, -2.225f, 0.032f},
                                 {1.778f, -1.189f, -2.039f, 1.502f, -0.369f, 0.491f}};
  constexpr float dielectric[6][6] = {{2.287f, -2.181f, 2.015f, -1.768f, 0.801f, -0.249f},
                                      {2.920f, -3.392f, -0.653f, 2.027f, 2.302f, -0.742f},
                                      {1.377f, -0.480f, -0.303f, 0.136f, -0.319f, -0.222f},
                                      {0.585f, 1.646f, 1.800f, -0.771f, -2.244f, -0.334f},
                                      {-0.648f, 3.359f, -0.123f, -0.219f, -1.944f, -0.099f},
                                      {1.275f, -0.870f, -0.806f, 0.628f, -0.148f, 0.390f}};
  const float nv = saturated(glm::dot(normal, to_eye)), r = sqrtf(alpha), m = 1.0f - nv;
  // The lobe's shape follows `f0` alone, so a dark metal has a dielectric's. The metal of the fit
  // has 0.6, and reflects about ten times as much as the dielectric over all angles.
  const float metallic = saturated((f0 - glass_f0) * (1.0f / (0.6f - glass_f0)));
  const float of_metal = metallic / (0.1f + 0.9f * metallic);
  const auto fitted = [&](int row) {
    const auto sum = [&](const float(&c)[6]) {
      return c[0] + r * (c[1] + c[3] * m + c[4] * r) + m * (c[2] + c[5] * m);
    };
    return glm::mix(sum(dielectric[row]), sum(metal[row]), of_metal);
  };
  const float width = max(alpha * fitted(1), 1e-4f);
  return {normal,
          leaning_mirror(normal, to_eye, alpha * fitted(0)),
          across_incidence(normal, to_eye),
          {width, width * max(1.0f - m * fitted(2), 0.02f)},
          sqrtf(1.0f - nv * nv) * fitted(3),
          saturated(alpha * fitted(4)),
          (nv * normal - to_eye) * fitted(5)};
}

}  // namespace shadecast
