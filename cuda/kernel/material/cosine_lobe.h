#pragma once

#include "kernel/material/microfacets.h"

namespace shadecast {

/// A lobe as a linearly transformed cosine (Heitz et al. 2016), whose share of a polygon is known.
struct CosineLobe {
  glm::vec3 axis;
  float roughness;
  glm::vec3 side;    ///< Across the plane of incidence.
  glm::vec2 widths;  ///< In that plane and across it. A cosine's are 1.
  float shear = 0.0f;

  /// To where it is the cosine around +Z.
  HOST_DEVICE glm::mat3 to_cosine() const {
    return glm::transpose(
        glm::mat3(glm::cross(side, axis) / widths.x + shear * axis, side / widths.y, axis));
  }
};

HOST_DEVICE inline glm::vec3 across_incidence(glm::vec3 normal, glm::vec3 to_eye) {
  return unit_or(glm::cross(normal, to_eye), basis_around(normal)[0]);
}

/// A fit to GGX's reflection, within 0.03 on average over half-spaces.
HOST_DEVICE inline CosineLobe ggx_cosine_lobe(glm::vec3 normal, glm::vec3 to_eye, float alpha,
                                              float metallic) {
  const float lean = ggx_lean(alpha, metallic);
  const float width = 2.0f * alpha / (1.0f + 0.5f * alpha);
  return {unit_or(glm::mix(glm::reflect(-to_eye, normal), normal, lean), normal),
          sqrtf(alpha),
          across_incidence(normal, to_eye),
          {width, width * glm::mix(saturated(glm::dot(normal, to_eye)), 1.0f, alpha)}};
}

}  // namespace shadecast
