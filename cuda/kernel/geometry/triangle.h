#pragma once

#include "kernel/geometry/ray.h"

namespace shadecast {

/// A product that the compiler may not fuse into a following sum. Fusing rounds the two halves of
/// an edge function differently, and then neighbours disagree about their shared edge. Host code
/// is compiled with contraction off.
template <class Real>
HOST_DEVICE Real rounded_product(Real a, Real b) {
#ifdef __CUDA_ARCH__
  return __fmul_rn(a, b);
#else
  return a * b;
#endif
}

/// The watertight triangle test of Woop, Benthin and Wald (2013). The permutation and shear that
/// put the ray on the z axis are held as three rows, which spares a GPU any indexing of registers.
class ShearedRay {
 public:
  HOST_DEVICE explicit ShearedRay(const Ray& ray) : origin_(ray.origin) {
    const glm::vec3 size = absolute(ray.direction);
    const bool x_leads = size.x >= size.y && size.x >= size.z;
    const bool y_leads = !x_leads && size.y >= size.z;
    const glm::vec3 z_axis(x_leads, y_leads, !x_leads && !y_leads);
    const glm::vec3 x_axis(z_axis.z, z_axis.x, z_axis.y);
    const glm::vec3 y_axis(z_axis.y, z_axis.z, z_axis.x);
    const float along = glm::dot(ray.direction, z_axis);
    z_row_ = z_axis * (1.0f / along);
    x_row_ = x_axis - glm::dot(ray.direction, x_axis) * z_row_;
    // Mirroring when the ray runs against its axis keeps the winding.
    y_row_ = (y_axis - glm::dot(ray.direction, y_axis) * z_row_) * (along < 0.0f ? -1.0f : 1.0f);
  }

  /// Sets the distance, which may be negative, the barycentrics and the side.
  HOST_DEVICE bool meets(glm::vec3 first, glm::vec3 second, glm::vec3 third, Hit& hit) const {
    const glm::vec2 a = project(first), b = project(second), c = project(third);
    // Rounding can turn an edge function into zero, but never change its sign.
    if (signs_differ(edge(b, c), edge(c, a), edge(a, b))) return false;
    const glm::vec3 edges(exact_edge(b, c), exact_edge(c, a), exact_edge(a, b));
    const float area = edges.x + edges.y + edges.z;
    if (signs_differ(edges.x, edges.y, edges.z) || area == 0.0f) return false;
    const glm::vec3 barycentrics = edges / area;
    hit.distance = glm::dot(
        barycentrics, glm::vec3(times(z_row_, first), times(z_row_, second), times(z_row_, third)));
    hit.u = barycentrics.y;
    hit.v = barycentrics.z;
    hit.back = area > 0.0f;
    return true;
  }

 private:
  /// Spelled out, so that a corner lands on the same bits in every triangle that barycentrics it.
  HOST_DEVICE float times(glm::vec3 row, glm::vec3 corner) const {
    const glm::vec3 p = corner - origin_;
    return fmaf(row.x, p.x, fmaf(row.y, p.y, rounded_product(row.z, p.z)));
  }

  HOST_DEVICE glm::vec2 project(glm::vec3 corner) const {
    return {times(x_row_, corner), times(y_row_, corner)};
  }

  HOST_DEVICE static float edge(glm::vec2 a, glm::vec2 b) {
    return rounded_product(a.x, b.y) - rounded_product(a.y, b.x);
  }

  /// Adds back both products' rounding errors. This stands in for the paper's double precision.
  HOST_DEVICE static float exact_edge(glm::vec2 a, glm::vec2 b) {
    const float left = rounded_product(a.x, b.y), right = rounded_product(a.y, b.x);
    return (left - right) + (fmaf(a.x, b.y, -left) - fmaf(a.y, b.x, -right));
  }

  HOST_DEVICE static bool signs_differ(float a, float b, float c) {
    return min(a, min(b, c)) < 0.0f && max(a, max(b, c)) > 0.0f;
  }

  glm::vec3 origin_;
  glm::vec3 x_row_;
  glm::vec3 y_row_;
  glm::vec3 z_row_;
};

}  // namespace shadecast
