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

/// Calls `visit(number, trilinear_weight)` for the surfels in the eight cells around a point, but
/// for those that face away. It reads none of them, and starts with the point's own cell. It stops
/// after a cell if `has_enough()`.
template <class Visit, class HasEnough>
HOST_DEVICE void for_each_surfel_around(const SurfelsView& all, const Surface& surface, Visit visit,
                                        HasEnough has_enough) {
  const glm::vec3 at = all.in_cells(surface.position);
  const glm::ivec3 own(at);
  const glm::vec3 off = at - glm::vec3(own) - 0.5f, far = absolute(off);
  const glm::ivec3 way(off.x < 0.0f ? -1 : 1, off.y < 0.0f ? -1 : 1, off.z < 0.0f ? -1 : 1);
  const unsigned facings = facings_near(surface.face_normal, tuning::min_facing);
  NOT_UNROLLED
  for (int corner = 0; corner < 8 && !has_enough(); ++corner) {
    const glm::ivec3 step(corner & 1, corner >> 1 & 1, corner >> 2);
    const glm::vec3 linear = absolute(1.0f - glm::vec3(step) - far);
    const float weight = linear.x * linear.y * linear.z;
    if (weight < tuning::min_surfel_weight) continue;
    all.find(own + step * way).for_each(facings, [&](std::uint32_t i) { visit(i, weight); });
  }
}

/// The same for those that a camera's point blends: none, if they are too far apart for it.
template <class Visit>
HOST_DEVICE void for_each_surfel_to_blend(const SurfelsView& all, const Camera& camera,
                                          const Surface& surface, Visit visit) {
  if (all.spacing > tuning::max_spacing_pixels * camera.pixel_width_at(surface.position)) return;
  for_each_surfel_around(all, surface, visit, [] { return false; });
}

/// What multiplies such a surfel's trilinear weight.
HOST_DEVICE inline float blend_weight(const SurfelsView& all, const Surfel& surfel,
                                      const Surface& surface) {
  return geometric_weight(all, surfel, surface.position, surface.normal) *
         (surfel.is_dark ? tuning::dark_surfel_weight : 1.0f);
}

inline constexpr std::uint32_t no_surfel = 0xffffffff;

/// One surfel that can stand for a point in a blurred reflection. There may be none.
HOST_DEVICE inline std::uint32_t nearest_surfel(const SurfelsView& all, const Surface& surface) {
  std::uint32_t best = no_surfel;
  float best_cosine = 0.3f;
  const auto consider = [&](std::uint32_t i, float) {
    const float cosine = glm::dot(all.sites[i].face_normal, surface.face_normal);
    if (cosine > best_cosine) best = i, best_cosine = cosine;
  };
  for_each_surfel_around(all, surface, consider, [&] { return best != no_surfel; });
  return best;
}

/// A weighted sum of surfels' light.
struct SurfelBlend {
  BakedLight light;
  float total = 0.0f;

  HOST_DEVICE void add(const BakedLight& other, float weight) {
    total += weight;
    constexpr int count = sizeof(BakedLight) / sizeof(float);
    float sum[count], term[count];
    memcpy(sum, &light, sizeof light);
    memcpy(term, &other, sizeof other);
    for (int i = 0; i < count; ++i) sum[i] += weight * term[i];
    memcpy(static_cast<void*>(&light), sum, sizeof light);
  }

  /// Takes each surfel around the point, whether it is blended or not. One that faces the same way
  /// from a higher sheet is on a ledge, whose thin shadow no surfel need lie in.
  HOST_DEVICE void look_for_ledge(const SurfelsView& all, const Surfel& surfel,
                                  const Surface& surface, float trilinear) {
    const float step =
        0.5f * glm::dot(surfel.position - surface.position, surfel.normal + surface.normal);
    const bool is_ledge = step > tuning::min_ledge * all.spacing &&
                          glm::dot(surfel.normal, surface.normal) > tuning::min_ledge_cosine &&
                          !surfel.is_dark;
    light.ledge += is_ledge ? trilinear : 0.0f;
  }

  /// Whether too few surfels see the point, so that it must be solved by itself.
  HOST_DEVICE bool is_crevice() const { return total < tuning::min_look_up_weight; }

  HOST_DEVICE BakedLight mean() const {
    SurfelBlend scaled;
    scaled.add(light, 1.0f / total);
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
