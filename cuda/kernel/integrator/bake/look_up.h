#pragma once

#include "kernel/integrator/state.h"

// Reading the baked light between surfels. A surfel that may lie behind a wall counts only if a
// short shadow ray reaches it, so that no light leaks through.

namespace shadecast {

/// How much a surfel can say about a point: nothing if it faces another way, and little if it lies
/// on another sheet.
HOST_DEVICE inline float geometric_weight(float spacing, const SurfelPlace& surfel,
                                          glm::vec3 position, glm::vec3 normal) {
  const float cosine = glm::dot(surfel.normal, normal);
  // Along an arc of a circle this is zero.
  const float step =
      glm::dot(surfel.position - position, surfel.normal + normal) * (2.0f / spacing);
  const float weight =
      (cosine * cosine) * (cosine * cosine) / (1.0f + (step * step) * (step * step));
  return min(cosine - tuning::min_surfel_cosine, surfel.clearance) > 0.0f ? weight : 0.0f;
}

/// Paths find the nearest surface only roughly, so half of the clearance is trusted.
HOST_DEVICE inline bool is_surely_visible(const SurfelPlace& surfel, glm::vec3 position) {
  const glm::vec3 apart = surfel.position - position;
  return 4.0f * glm::dot(apart, apart) < surfel.clearance * surfel.clearance;
}

/// Only its end is lifted, where the clearance is known. In an acute corner, a lifted start would
/// lie beyond the wall.
HOST_DEVICE inline ShadowRay ray_to_surfel(const SurfelPlace& surfel, glm::vec3 position,
                                           glm::vec3 normal) {
  const glm::vec3 apart = surfel.position - position;
  const float lift = min(tuning::surfel_ray_lift * glm::length(apart), 0.5f * surfel.clearance);
  constexpr float rounding = 1e-5f;  // It lifts even a ray of no length clear of its surface.
  const glm::vec3 way = apart + (lift + rounding) * surfel.normal - rounding * normal;
  return {{position + rounding * normal, unit_or(way, normal), 0.0f, glm::length(way)}};
}

/// The eight cells around a point, and the facings of those surfels that may count for it.
struct CellBlock {
  static constexpr int corners = 8;

  glm::ivec3 low;
  glm::vec3 fraction;  ///< Of the way from the middle of that cell to the middle of the highest.
  unsigned facings;

  HOST_DEVICE CellBlock(const SurfelGrid& grid, const Surface& surface)
      : facings(facings_near(surface.face_normal, tuning::min_facing)) {
    const glm::vec3 at = grid.in_cells(surface.position) - 0.5f;
    low = at;
    fraction = at - glm::vec3(low);
  }

  HOST_DEVICE static glm::ivec3 step_to(int corner) {
    return {corner & 1, corner >> 1 & 1, corner >> 2};
  }

  /// The one whose cell holds the point.
  HOST_DEVICE int own_corner() const {
    return (fraction.x < 0.5f ? 0 : 1) | (fraction.y < 0.5f ? 0 : 2) | (fraction.z < 0.5f ? 0 : 4);
  }

  /// A corner's weight, or 0 where that is too little to count.
  HOST_DEVICE static float trilinear(glm::vec3 step, glm::vec3 fraction) {
    const glm::vec3 linear = absolute(1.0f - step - fraction);
    const float weight = linear.x * linear.y * linear.z;
    return weight < tuning::min_surfel_weight ? 0.0f : weight;
  }

  /// Calls `visit(number)` for a corner's surfels. It reads none of them.
  template <class Visit>
  HOST_DEVICE void for_each_surfel(const SurfelsView& all, int corner, Visit visit) const {
    all.find(low + step_to(corner)).for_each(facings, visit);
  }
};

inline constexpr int max_look_up_surfels = CellBlock::corners * max_cell_surfels;

/// A camera's point blends no surfels that are too far apart for it.
HOST_DEVICE inline bool blends_surfels(const SurfelsView& all, const Camera& camera,
                                       glm::vec3 position) {
  return all.spacing <= tuning::max_spacing_pixels * camera.pixel_width_at(position);
}

/// A surfel's part in a point's blend.
struct SurfelWeights {
  float sure;     ///< Its weight if it is surely visible,
  float if_seen;  ///< or else the one that a ray's transmittance multiplies.
  /// Not 0 if it faces the same way from a higher sheet. It is then on a ledge, whose thin shadow
  /// no surfel need lie in.
  float ledge;
};

/// It has no branches, so that it runs in SIMD lanes.
HOST_DEVICE inline SurfelWeights weigh_surfel(float spacing, const SurfelPlace& surfel,
                                              glm::vec3 position, glm::vec3 normal,
                                              float trilinear) {
  float weight = trilinear * geometric_weight(spacing, surfel, position, normal) *
                 (surfel.is_dark() ? tuning::dark_surfel_weight : 1.0f);
  weight = weight > tuning::min_surfel_weight ? weight : 0.0f;
  const float sure = is_surely_visible(surfel, position) ? weight : 0.0f;
  const float step = 0.5f * glm::dot(surfel.position - position, surfel.normal + normal);
  const float margin = min(step - tuning::min_ledge * spacing,
                           glm::dot(surfel.normal, normal) - tuning::min_ledge_cosine);
  return {sure, weight - sure, min(margin, surfel.brightest) > 0.0f ? trilinear : 0.0f};
}

/// Calls `visit(number, SurfelWeights)` for the surfels that a camera's point blends. They are
/// interpolated at the `centred` surface, and must be visible from `surface`.
template <class Visit>
HOST_DEVICE void for_each_surfel_to_blend(const SurfelsView& all, const Camera& camera,
                                          const Surface& surface, const Surface& centred,
                                          Visit visit) {
  if (!blends_surfels(all, camera, centred.position)) return;
  const CellBlock cells(all, centred);
  NOT_UNROLLED
  for (int corner = 0; corner < CellBlock::corners; ++corner) {
    const float trilinear = CellBlock::trilinear(CellBlock::step_to(corner), cells.fraction);
    if (trilinear == 0.0f) continue;
    cells.for_each_surfel(all, corner, [&](std::uint32_t i) {
      visit(i,
            weigh_surfel(all.spacing, all.surfels[i], surface.position, surface.normal, trilinear));
    });
  }
}

inline constexpr std::uint32_t no_surfel = 0xffffffff;

/// One surfel that can stand for a point in a blurred reflection. There may be none.
HOST_DEVICE inline std::uint32_t nearest_surfel(const SurfelsView& all, const Surface& surface) {
  std::uint32_t best = no_surfel;
  float best_cosine = 0.3f;
  const CellBlock cells(all, surface);
  NOT_UNROLLED
  for (int tried = 0; tried < CellBlock::corners && best == no_surfel; ++tried) {
    cells.for_each_surfel(all, tried ^ cells.own_corner(), [&](std::uint32_t i) {
      const float cosine = glm::dot(all.sites[i].face_normal, surface.face_normal);
      if (cosine > best_cosine) best = i, best_cosine = cosine;
    });
  }
  return best;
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
    for (int i = 0; i < baked_lamps; ++i) light.lamps[i] += weight * other.lamps[i];
    light.irradiance += weight * other.irradiance;
  }

  /// Adds all that needs no ray.
  HOST_DEVICE void add(const BakedLight& other, const SurfelWeights& weights) {
    add(other, weights.sure);
    light.ledge += weights.ledge;
  }

  /// Whether too few surfels see the point, so that it must be solved by itself.
  HOST_DEVICE bool is_crevice() const { return total < tuning::min_look_up_weight; }

  HOST_DEVICE BakedLight mean() const {
    SurfelBlend scaled;
    scaled.add(light, 1.0f / total);
    scaled.light.ledge = light.ledge / total;
    return scaled.light;
  }
};

/// The samples of a pixel that one look-up serves.
struct ServedSamples {
  glm::vec3 position_sum{0.0f};
  int count = 0;

  HOST_DEVICE void add(const ShadingSite& site, const Surface& surface) {
    position_sum += static_cast<float>(site.count) * surface.position;
    count += site.count;
  }

  /// Surfels are interpolated at the samples' middle, or soft shadows would shift towards the first
  /// of them. That may lie under the surface, so no ray starts there.
  HOST_DEVICE Surface centred(Surface lead) const {
    lead.position = position_sum / static_cast<float>(count);
    return lead;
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
      const glm::vec3 apart = at.surface.position - lead.position;
      // A point under a ledge must find that out for itself, or its thin shadow would be lost.
      const float step = fabsf(glm::dot(apart, lead.normal + 0.5f * turn));
      if (at.hit.part == lead.part && glm::dot(turn, turn) < angle * angle &&
          largest(absolute(apart)) < tuning::shared_look_up_reach * all.spacing &&
          step < tuning::min_ledge * all.spacing) {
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
