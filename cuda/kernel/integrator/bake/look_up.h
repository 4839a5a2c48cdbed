#pragma once

#include "kernel/integrator/state.h"

// Reading the baked light between surfels. A surfel that may lie behind a wall counts only if a
// short shadow ray reaches it, so that no light leaks through.

namespace shadecast {

/// How much a surfel can say about a point: nothing if it faces another way, and little if it lies
/// on another sheet.
HOST_DEVICE inline float geometric_weight(const SurfelsView& all, const Surfel& surfel,
                                          glm::vec3 position, glm::vec3 normal) {
  const float cosine = glm::dot(surfel.normal, normal);
  if (cosine <= tuning::min_surfel_cosine || surfel.clearance == 0.0f) return 0.0f;
  // Along an arc of a circle this is zero.
  const float step = 2.0f * glm::dot(surfel.position - position, surfel.normal + normal);
  const float square = step * step / (all.spacing * all.spacing);
  return (cosine * cosine) * (cosine * cosine) / (1.0f + square * square);
}

/// Paths find the nearest surface only roughly, so half of the clearance is trusted.
HOST_DEVICE inline bool is_surely_visible(const Surfel& surfel, glm::vec3 position) {
  const glm::vec3 apart = surfel.position - position;
  return 4.0f * glm::dot(apart, apart) < surfel.clearance * surfel.clearance;
}

HOST_DEVICE inline ShadowRay ray_to_surfel(const Surfel& surfel, glm::vec3 position,
                                           glm::vec3 normal) {
  const glm::vec3 apart = surfel.position - position;
  // The constant lifts a ray of no length clear of rounding.
  const float lift =
      min(tuning::surfel_ray_lift * glm::length(apart), 0.5f * surfel.clearance) + 1e-5f;
  const glm::vec3 way = apart + lift * (surfel.normal - normal);
  return {{position + lift * normal, unit_or(way, normal), 0.0f, glm::length(way)}};
}

inline constexpr int max_look_up_surfels = 8 * max_cell_surfels;

/// Calls `visit(number, weight)` for the surfels of the eight cells around a point, with trilinear
/// weights. It visits none if they are too far apart for this camera.
template <class Visit>
HOST_DEVICE void for_each_surfel_around(const SurfelsView& all, const Camera& camera,
                                        const Surface& surface, Visit visit) {
  if (all.spacing > tuning::max_spacing_pixels * camera.pixel_width_at(surface.position)) return;
  const glm::vec3 at = all.in_cells(surface.position) - 0.5f;
  const glm::ivec3 low(at);
  const glm::vec3 fraction = at - glm::vec3(low);
  NOT_UNROLLED
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 step(corner & 1, corner >> 1 & 1, corner >> 2);
    const glm::vec3 linear = absolute(1.0f - glm::vec3(step) - fraction);
    const SurfelCell cell = all.find(low + step);
    for (std::uint32_t i = cell.first; i < cell.end(); ++i) {
      const Surfel& surfel = all.surfels[i];
      const float weight = linear.x * linear.y * linear.z *
                           geometric_weight(all, surfel, surface.position, surface.normal);
      if (weight > 0.0f) visit(i, surfel.is_dark ? weight * tuning::dark_surfel_weight : weight);
    }
  }
}

/// A weighted sum of surfels' light.
struct SurfelBlend {
  BakedLight light;
  float total = 0.0f;

  HOST_DEVICE void add(const BakedLight& other, float weight) {
    total += weight;
    light.sky += weight * other.sky;
    light.bounced += weight * other.bounced;
    light.occlusion += weight * other.occlusion;
    light.glow += weight * other.glow;
    for (int lamp = 0; lamp < baked_lamps; ++lamp) light.lamps[lamp] += weight * other.lamps[lamp];
  }

  /// Whether too few surfels see the point, so that it must be solved by itself.
  HOST_DEVICE bool is_crevice() const { return total < tuning::min_look_up_weight; }

  HOST_DEVICE BakedLight mean() const {
    SurfelBlend scaled;
    scaled.add(light, 1.0f / total);
    return scaled.light;
  }
};

/// Lets the points of one pixel that lie on one smooth patch share a look-up.
class SharedLookUps {
 public:
  /// The number of an earlier point whose light serves this one, or else `number` itself.
  HOST_DEVICE std::uint32_t lead_for(const SurfelsView& all, std::uint32_t number,
                                     const SurfacePoint& at) {
    constexpr float angle = tuning::shared_look_up_angle;
    for (int i = 0; i < count_ && i < size; ++i) {
      const Lead& lead = leads_[i];
      const glm::vec3 turn = at.surface.normal - lead.normal;
      if (at.hit.part == lead.part && glm::dot(turn, turn) < angle * angle &&
          largest(absolute(at.surface.position - lead.position)) <
              tuning::shared_look_up_reach * all.spacing) {
        return lead.number;
      }
    }
    leads_[count_++ % size] = {number, at.hit.part, at.surface.position, at.surface.normal};
    return number;
  }

 private:
  static constexpr int size = 4;

  struct Lead {
    std::uint32_t number;
    std::uint32_t part;
    glm::vec3 position;
    glm::vec3 normal;
  };

  Lead leads_[size];
  int count_ = 0;
};

}  // namespace shadecast
