#pragma once

#include "kernel/integrator/bake/look_up.h"

// Bounced light is the bake's noisiest part and its smoothest, so an edge-avoiding à-trous filter
// pools it among neighbours (Dammertz et al. 2010). Each round reaches twice as far, and stops at
// differences that the variance does not explain (Schied et al. 2017).

namespace shadecast {

inline constexpr int max_filter_neighbours = 27 * max_cell_surfels;

/// One in the dark has nothing to pool, and nor has one whose paths met no surface.
HOST_DEVICE inline bool is_filtered(const Surfel& surfel) {
  return !surfel.is_dark() && surfel.light.occlusion != glm::vec4(0.0f);
}

/// Calls `visit(number, nearness)` for the surfels that a round may pool with one. It reads only
/// their sites.
template <class Visit>
HOST_DEVICE void for_each_surfel_in_reach(const SurfelsView& all, std::uint32_t index, int round,
                                          Visit visit) {
  const SurfelSite& own = all.sites[index];
  const int stride = 1 << round;
  const float per_reach = 1.0f / (2.0f * stride * all.spacing);
  const glm::ivec3 middle(all.in_cells(own.position));
  const unsigned facings = facings_near(own.face_normal, -tuning::min_facing);
  NOT_UNROLLED
  for (int i = 0; i < 27; ++i) {
    const glm::ivec3 at = middle + stride * (glm::ivec3(i % 3, i / 3 % 3, i / 9) - 1);
    all.find(glm::clamp(at, 0, 1023)).for_each(facings, [&](std::uint32_t j) {
      const glm::vec3 apart = (all.sites[j].position - own.position) * per_reach;
      const float nearness = 1.0f - glm::dot(apart, apart);
      if (j != index && nearness > 0.0f) visit(j, nearness);
    });
  }
}

/// Calls `visit(number, weight)` for the neighbours of a surfel that `is_filtered`. One that is not
/// surely visible must be weighted by a shadow ray too.
template <class Visit>
HOST_DEVICE void for_each_filter_neighbour(const SurfelsView& all, std::uint32_t index, int round,
                                           Visit visit) {
  const Surfel& own = all.surfels[index];
  const float min_weight = tuning::min_filter_weight * own.light.occluded_fraction(own.normal);
  const glm::vec4 mine = own.around[round];
  for_each_surfel_in_reach(all, index, round, [&](std::uint32_t j, float nearness) {
    const Surfel& other = all.surfels[j];
    if (other.is_dark()) return;
    const glm::vec4 theirs = other.around[round];
    const float gap = largest(absolute(glm::vec3(theirs - mine)));
    // One surfel's paths are too few for its variance to be trusted in the first round.
    const float surprise =
        round == 0 ? 0.0f : gap * gap / (tuning::filter_variances * (mine.w + theirs.w) + 1e-20f);
    float weight =
        nearness * other.light.occluded_fraction(other.normal) / (1.0f + surprise * surprise);
    if (!(weight > min_weight)) return;
    weight *= geometric_weight(all.spacing, other, own.position, own.normal);
    if (weight > min_weight) visit(j, weight);
  });
}

/// One surfel's weighted sum in one round.
class FilterSum {
 public:
  HOST_DEVICE FilterSum(const Surfel& own, int round) : round_(round) {
    add(own, own.light.occluded_fraction(own.normal));
  }

  HOST_DEVICE void add(const Surfel& other, float weight) {
    sum_ += glm::vec4(glm::vec3(weight), weight * weight) * other.around[round_];
    total_ += weight;
    neighbours_ += weight / other.light.occluded_fraction(other.normal);
  }

  /// It writes nothing that the filter reads of a neighbour in this round or before.
  HOST_DEVICE void store(Surfel& own) const {
    if (round_ == 0) own.surrounded = total_ / neighbours_;
    const glm::vec4 mean = sum_ / glm::vec4(glm::vec3(total_), total_ * total_);
    if (round_ + 1 < filter_rounds) {
      own.around[round_ + 1] = mean;
    } else {
      own.light.bounced = glm::vec3(mean) * own.surrounded;
    }
  }

 private:
  int round_;
  glm::vec4 sum_{0.0f};
  float total_ = 0.0f;
  float neighbours_ = 0.0f;
};

}  // namespace shadecast
