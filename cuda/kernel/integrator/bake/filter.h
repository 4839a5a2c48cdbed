#pragma once

#include "kernel/integrator/bake/look_up.h"

// Bounced light is the bake's noisiest part and its smoothest, so an edge-avoiding à-trous filter
// pools it among neighbours (Dammertz et al. 2010). Each round reaches twice as far, and stops at
// differences that the variance does not explain (Schied et al. 2017).

namespace shadecast {

inline constexpr int max_filter_neighbours = 27 * max_cell_surfels;

/// Calls `visit(number, weight)` for the neighbours of a surfel that is not dark. One that is not
/// surely visible must be weighted by a shadow ray too.
template <class Visit>
HOST_DEVICE void for_each_filter_neighbour(const SurfelsView& all, std::uint32_t index, int round,
                                           Visit visit) {
  const Surfel& own = all.surfels[index];
  const int stride = 1 << round;
  const float per_reach = 1.0f / (2.0f * stride * all.spacing);
  const float min_weight = tuning::min_filter_weight * own.light.occluded_fraction(own.normal);
  const glm::vec4 mine = own.around[round % 2];
  const glm::ivec3 middle(all.in_cells(own.position));
  NOT_UNROLLED
  for (int i = 0; i < 27; ++i) {
    const glm::ivec3 at = middle + stride * (glm::ivec3(i % 3, i / 3 % 3, i / 9) - 1);
    const SurfelCell cell = all.find(glm::clamp(at, 0, 1023));
    for (std::uint32_t j = cell.first; j < cell.end(); ++j) {
      const Surfel& other = all.surfels[j];
      const glm::vec3 apart = (other.position - own.position) * per_reach;
      if (j == index || other.is_dark || glm::dot(apart, apart) >= 1.0f) continue;
      const glm::vec4 theirs = other.around[round % 2];
      const float gap = largest(absolute(glm::vec3(theirs - mine)));
      // One surfel's paths are too few for its variance to be trusted in the first round.
      const float surprise =
          round == 0 ? 0.0f : gap * gap / (tuning::filter_variances * (mine.w + theirs.w) + 1e-20f);
      float weight = (1.0f - glm::dot(apart, apart)) * other.light.occluded_fraction(other.normal) /
                     (1.0f + surprise * surprise);
      if (!(weight > min_weight)) continue;
      weight *= geometric_weight(all, other, own.position, own.normal);
      if (weight > 0.0f) visit(j, weight);
    }
  }
}

/// One surfel's weighted sum in one round.
class FilterSum {
 public:
  HOST_DEVICE FilterSum(const Surfel& own, int round) : round_(round) {
    add(own, own.light.occluded_fraction(own.normal));
  }

  HOST_DEVICE void add(const Surfel& other, float weight) {
    sum_ += glm::vec4(glm::vec3(weight), weight * weight) * other.around[round_ % 2];
    total_ += weight;
    neighbours_ += weight / other.light.occluded_fraction(other.normal);
  }

  /// It writes nothing that this round reads of a neighbour.
  HOST_DEVICE void store(Surfel& own) const {
    if (round_ == 0) own.surrounded = total_ / neighbours_;
    const glm::vec4 mean = sum_ / glm::vec4(glm::vec3(total_), total_ * total_);
    own.around[1 - round_ % 2] = mean;
    own.light.bounced = glm::vec3(mean) * own.surrounded;
  }

 private:
  int round_;
  glm::vec4 sum_{0.0f};
  float total_ = 0.0f;
  float neighbours_ = 0.0f;
};

}  // namespace shadecast
