#pragma once

#include "kernel/integrator/bake/look_up.h"

// Bounced light is the bake's noisiest part and its smoothest, so an edge-avoiding à-trous filter
// pools it among neighbours (Dammertz et al. 2010). Each round reaches twice as far, and stops at
// differences that the variance does not explain (Schied et al. 2017). A faint sky is as noisy, and
// is pooled with the same weights.

namespace shadecast {

inline constexpr int max_filter_neighbours = 27 * max_cell_surfels;

/// A surfel that the filling rounds have left dark is most likely inside a closed shape.
HOST_DEVICE inline bool is_left_out(const Surfel& surfel, int round) {
  return surfel.is_hidden || (round >= filling_rounds && surfel.is_dark_before(round));
}

/// One whose paths met no surface has nothing to pool.
HOST_DEVICE inline bool is_filtered(const Surfel& surfel, int round) {
  return !is_left_out(surfel, round) && surfel.light.occlusion != glm::vec4(0.0f);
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

/// Calls `visit(number, weight)` for the neighbours of a surfel that `is_filtered`. One that
/// `needs_ray` must be weighted by a shadow ray too.
template <class Visit>
HOST_DEVICE void for_each_filter_neighbour(const SurfelsView& all, std::uint32_t index, int round,
                                           Visit visit) {
  const Surfel& own = all.surfels[index];
  const float min_weight = tuning::min_filter_weight * own.light.occluded_fraction(own.normal);
  const glm::vec4 mine = own.around[round];
  // One surfel's paths are too few to trust its variance in the first round, and paths that found
  // no light say nothing about it.
  const bool trusts_variance = round > 0 && own.found_light;
  for_each_surfel_in_reach(all, index, round, [&](std::uint32_t j, float nearness) {
    const Surfel& other = all.surfels[j];
    if (is_left_out(other, round)) return;
    const glm::vec4 theirs = other.around[round];
    const float gap = largest(absolute(glm::vec3(theirs - mine)));
    const float surprise =
        trusts_variance ? gap * gap / (tuning::filter_variances * (mine.w + theirs.w) + 1e-20f)
                        : 0.0f;
    float weight =
        nearness * other.light.occluded_fraction(other.normal) / (1.0f + surprise * surprise);
    if (!(weight > min_weight)) return;
    weight *= geometric_weight(all.spacing, other, own.position, own.normal);
    // Those that found no light have stopped early. Weighted alike, they would darken the mean.
    if (weight > min_weight) visit(j, round == 0 ? weight * other.paths / own.paths : weight);
  });
}

/// Any light that leaks to a surfel in the dark would show, so it never goes by clearance alone. It
/// saves the ray to a dark neighbour, which at worst dims it beside a wall.
HOST_DEVICE inline bool needs_ray(const Surfel& own, const Surfel& other, int round) {
  if (own.found_light) return !is_surely_visible(other, own.position);
  return !own.is_dark_before(round) || !other.is_dark_before(round);
}

/// One surfel's weighted sum in one round.
class FilterSum {
 public:
  HOST_DEVICE FilterSum(const Surfel& own, int round) : round_(round) {
    add(own, own.light.occluded_fraction(own.normal));
  }

  HOST_DEVICE void add(const Surfel& other, float weight) {
    sum_ += glm::vec4(glm::vec3(weight), weight * weight) * other.around[round_];
    if (round_ < filling_rounds) sky_ += weight * other.sky[round_];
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
    if (round_ < filling_rounds) {
      const glm::vec3 pooled = sky_ / total_;
      const float faintness = own.found_light ? smooth_step(tuning::faint_sky_high,
                                                            tuning::faint_sky_low, largest(pooled))
                                              : 1.0f;
      (round_ + 1 < filling_rounds ? own.sky[round_ + 1] : own.light.sky) =
          glm::mix(own.sky[round_], pooled, faintness);
    }
    own.brightest = max(own.brightest, largest(own.light.sky + own.light.bounced));
  }

 private:
  int round_;
  glm::vec4 sum_{0.0f};
  glm::vec3 sky_{0.0f};
  float total_ = 0.0f;
  float neighbours_ = 0.0f;
};

}  // namespace shadecast
