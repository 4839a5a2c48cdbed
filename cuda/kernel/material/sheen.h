#pragma once

#include "kernel/geometry/exponentials.h"
#include "kernel/material/cosine_lobe.h"

namespace shadecast {

/// White cloth fibres, seen from one direction: the linearly transformed cosine of Zeltner, Burley
/// and Chiang (2022). The coefficients are the MaterialX project's fits to the paper's tables.
struct Sheen {
  float albedo = 0.0f;
  float width = 1.0f;
  float lean = 0.0f;

  Sheen() = default;
  HOST_DEVICE Sheen(float roughness, float nv) {
    const float r = max(roughness, 0.01f);
    const float spread = r * (0.0206607f + 1.58491f * r) / (0.0379424f + r * (1.32227f + r));
    const float peak =
        r * (r * (r * (1.7932f - 0.95943f * r * r) - 1.14885f) - 0.193854f) / (0.046391f + r);
    const float least =
        r * (0.000654023f + r * (0.119681f * r - 0.0207818f)) / (1.26264f + r * (r - 1.92021f));
    const float off = (nv - peak) / spread;
    albedo = saturated(least + exponential(-0.5f * off * off) / (spread * sqrtf(2.0f * pi)));
    width = r * (2.58126f * nv + 0.813703f * r) / (1.0f + nv * (0.310327f * nv + 2.60994f * r));
    lean = sqrtf(saturated(1.0f - nv)) * (r - 1.0f) * r * r * r /
           (0.0000254053f + nv * (1.71228f - 1.71506f * r) + 1.34174f * r * r);
  }

  HOST_DEVICE CosineLobe shape(glm::vec3 normal, glm::vec3 to_eye) const {
    return {normal, normal, across_incidence(normal, to_eye), glm::vec2(1.0f / width), lean};
  }

  /// pi * BRDF * nl over the albedo.
  HOST_DEVICE float lobe(glm::vec3 normal, glm::vec3 to_light, glm::vec3 to_eye) const {
    const float nl = glm::dot(normal, to_light);
    if (nl <= 0.0f) return 0.0f;
    const glm::vec3 to_eye_flat = unit(to_eye - normal * glm::dot(normal, to_eye));
    const glm::vec3 flat = width * (to_light - nl * normal) + lean * nl * to_eye_flat;
    const float jacobian = width / (glm::dot(flat, flat) + nl * nl);
    return nl * jacobian * jacobian;
  }
};

}  // namespace shadecast
