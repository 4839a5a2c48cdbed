#pragma once

#include "kernel/integrator/state.h"

// What glossy rays find is free of the surface's colour, and blurred by the lobe. So neighbouring
// pixels pool it in a cross-bilateral filter, which takes away its grain and leaves textures and
// edges sharp. The lights' part is the ratio of the shadowed to the open light, whose numerator and
// denominator are filtered apart (Heitz et al. 2018).

namespace shadecast {

inline constexpr int glossy_filter_radius = 2;

/// Weighted sums over glossy rays, for each unit of albedo.
struct GlossySum {
  glm::vec3 rest{0.0f};  ///< These three are what the rays found of `GlossyGuess`'s terms.
  float seen = 0.0f;
  float open = 0.0f;
  float weight = 0.0f;  ///< A ray's is at most 1.

  HOST_DEVICE void add(const GlossySum& other, float factor) {
    rest += factor * other.rest;
    seen += factor * other.seen;
    open += factor * other.open;
    weight += factor * other.weight;
  }

  /// What to add to the guess. That keeps the weight of `prior_rays`, so that the picture has no
  /// seam where rays set in.
  HOST_DEVICE glm::vec3 correction(const GlossyGuess& guess, float prior_rays) const {
    const float prior_light = prior_rays * largest(guess.open) / max(largest(guess.albedo), 1e-20f);
    return (guess.albedo * rest - guess.rest * weight) / max(weight + prior_rays, 1e-20f) +
           (guess.open * seen - guess.seen * open) / max(open + prior_light, 1e-20f);
  }
};

/// How far the guess at a lobe can be trusted, from 0 to 1.
HOST_DEVICE inline float trust_in_guess(const GlossyLobe& lobe) {
  if (lobe.ior > 0.0f) return 0.0f;
  return smooth_step(tuning::guess_roughness_low, tuning::guess_roughness_high, sqrtf(lobe.alpha));
}

/// The pooled lobes of a site, or of all the sites of a pixel. It is a sum until `normalise`.
struct GlossyRecord {
  // What a neighbour reads. The first three are means by `importance`.
  glm::vec3 normal{0.0f};
  glm::vec3 position{0.0f};
  float alpha = 0.0f;
  GlossySum found;

  float importance = 0.0f;  ///< The lobes' albedo, times the samples that show them.
  GlossyGuess guess;
  float trust = 0.0f;
  float rays = 0.0f;
  float ray_importance = 0.0f;

  HOST_DEVICE bool is_empty() const { return !(importance > 0.0f); }

  HOST_DEVICE void add_lobe(const ShadingSite& site, glm::vec3 at, const GlossyLobe& lobe) {
    const float own = site.weight * largest(lobe.guess.albedo);
    normal += own * lobe.normal;
    position += own * at;
    alpha += own * lobe.alpha;
    importance += own;
    guess.add(lobe.guess, site.weight);
    trust += own * trust_in_guess(lobe);
  }

  /// `count` rays of that lobe, of which a whole pixel would have cast `rays_per_pixel`.
  HOST_DEVICE void add_rays(const ShadingSite& site, const GlossyLobe& lobe, const GlossySum& sum,
                            int count, float rays_per_pixel) {
    const float each = site.weight * largest(lobe.guess.albedo) / (site.count * rays_per_pixel);
    found.add(sum, each);
    rays += count;
    ray_importance += count * each;
  }

  HOST_DEVICE void add(const GlossyRecord& other) {
    normal += other.normal;
    position += other.position;
    alpha += other.alpha;
    found.add(other.found, 1.0f);
    importance += other.importance;
    guess.add(other.guess, 1.0f);
    trust += other.trust;
    rays += other.rays;
    ray_importance += other.ray_importance;
  }

  /// After this `found.weight` counts rays, so a neighbour with more of them weighs more.
  HOST_DEVICE void normalise() {
    normal /= importance, position /= importance, alpha /= importance, trust /= importance;
    GlossySum scaled;
    scaled.add(found, rays / max(ray_importance, 1e-30f));
    found = scaled;
  }
};

/// Corrects a pixel's `sum` of samples. `neighbour(dx, dy)` gives the normalised record of a pixel
/// in reach, or null if it has none.
template <class Neighbour>
HOST_DEVICE glm::vec4 with_filtered_gloss(glm::vec4 sum, const GlossyRecord& own,
                                          const Camera& camera, Neighbour neighbour) {
  // It reaches no farther than the lobe's own blur hides.
  const float reach =
      min(own.alpha * (1.0f / tuning::filtered_alpha), 1.0f) * (glossy_filter_radius + 1.0f);
  const float per_square_reach = 1.0f / (reach * reach);
  const float per_height =
      1.0f / (tuning::filter_height_pixels * camera.pixel_width_at(own.position));
  const float turn_limit = own.alpha + tuning::min_filter_turn;
  const float per_square_turn = 1.0f / (turn_limit * turn_limit);

  GlossySum pooled = own.found;
  NOT_UNROLLED
  for (int dy = -glossy_filter_radius; dy <= glossy_filter_radius; ++dy) {
    for (int dx = -glossy_filter_radius; dx <= glossy_filter_radius; ++dx) {
      // The corners would weigh about a hundredth.
      const int square = dx * dx + dy * dy;
      if (square == 0 || square == 2 * glossy_filter_radius * glossy_filter_radius) continue;
      const GlossyRecord* other = neighbour(dx, dy);
      if (other == nullptr) continue;
      const float nearness = max(1.0f - square * per_square_reach, 0.0f);
      const glm::vec3 turn = other->normal - own.normal;
      const float height = glm::dot(other->position - own.position, own.normal) * per_height;
      const float unlike = 1.0f + glm::dot(turn, turn) * per_square_turn + height * height;
      pooled.add(other->found, nearness * nearness * min(other->alpha, own.alpha) /
                                   (max(other->alpha, own.alpha) * unlike * unlike));
    }
  }
  const glm::vec3 light =
      glm::vec3(sum) + pooled.correction(own.guess, tuning::pooled_guess_rays * own.trust);
  return {max(light.r, 0.0f), max(light.g, 0.0f), max(light.b, 0.0f), sum.a};
}

}  // namespace shadecast
