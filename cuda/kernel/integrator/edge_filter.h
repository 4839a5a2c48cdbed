#pragma once

#include "kernel/integrator/glossy_filter.h"

// A few samples leave steps in an edge that is much brighter on one side, and sparkle in fine
// foliage, both of which Cycles' denoiser softens. So under `baked` a pixel trades a little light
// with each of its four neighbours. The trade is bounded by how much the two pixels' own shadings
// differ, and by the darker one's brightness. Black stays black, and a silhouette stays exact.

namespace shadecast {

/// What the filter reads of a pixel. By default it takes no part.
struct EdgeRecord {
  glm::vec3 color{0.0f};
  float deviation = -1.0f;  ///< Of its shadings' brightness.

  HOST_DEVICE bool takes_part() const { return deviation >= 0.0f; }
};

HOST_DEVICE inline float edge_brightness(glm::vec3 color) { return color.r + color.g + color.b; }

/// A site's part in its pixel's variance. An unlit surface must keep its exact colour, and marks
/// the pixel by making the sum negative.
HOST_DEVICE inline float weighted_square(float weight, glm::vec4 color, bool is_unlit) {
  return is_unlit ? -INFINITY : weight * edge_brightness(color) * edge_brightness(color);
}

/// `squares` is the sum of that over its sites.
HOST_DEVICE inline EdgeRecord edge_record(const ImageSettings& image, glm::vec4 sum,
                                          float squares) {
  // The bound allows for the rounding of layers' weights. One sample has no steps to smooth.
  if (!(sum.a > 0.999f * image.samples) || squares < 0.0f || image.samples == 1) return {};
  const float scale = 1.0f / sum.a, mean = edge_brightness(sum) * scale;
  return {glm::vec3(sum) * scale, sqrtf(max(squares * scale - mean * mean, 0.0f))};
}

/// What to add to a pixel's sum. `neighbour(dx, dy)` gives the record of a pixel beside it.
template <class Neighbour>
HOST_DEVICE glm::vec4 edge_correction(const ImageSettings& image, const EdgeRecord& own,
                                      Neighbour neighbour) {
  if (!own.takes_part()) return glm::vec4(0.0f);
  glm::vec3 gained(0.0f);
  for (int side = 0; side < 4; ++side) {
    const int way = side % 2 * 2 - 1;
    const EdgeRecord other = side < 2 ? neighbour(way, 0) : neighbour(0, way);
    const glm::vec3 step = other.color - own.color;
    const float darker = max(min(edge_brightness(own.color), edge_brightness(other.color)), 0.0f);
    const float limit = other.takes_part() ? min(own.deviation + other.deviation,
                                                 tuning::max_edge_contrast * darker)
                                           : 0.0f;
    gained += step * (limit / max(edge_brightness(absolute(step)), limit + 1e-20f));
  }
  const float traded_samples = tuning::edge_trade * glm::min(image.samples, +joinable_samples);
  return {gained * traded_samples, 0.0f};
}

/// All that the two filters need of a pixel's sites.
struct FilmSum {
  glm::vec4 sum{0.0f};
  float squares = 0.0f;
  GlossyRecord gloss;

  HOST_DEVICE void add(float weight, glm::vec4 color, bool is_unlit = false) {
    sum += weight * color;
    squares += weighted_square(weight, color, is_unlit);
  }
};

/// A pixel's sum after both filters. `neighbour(dx, dy)` is null outside the image, and each
/// `gloss` is empty or normalised.
template <class Neighbour>
HOST_DEVICE glm::vec4 filtered_sum(const ImageSettings& image, const Camera& camera,
                                   Neighbour neighbour) {
  const FilmSum& own = *neighbour(0, 0);
  const auto edge_at = [&](int dx, int dy) {
    const FilmSum* other = neighbour(dx, dy);
    return other != nullptr ? edge_record(image, other->sum, other->squares) : EdgeRecord{};
  };
  const glm::vec4 sum = own.sum + edge_correction(image, edge_at(0, 0), edge_at);
  if (own.gloss.is_empty()) return sum;
  return with_filtered_gloss(sum, own.gloss, camera, [&](int dx, int dy) -> const GlossyRecord* {
    const FilmSum* other = neighbour(dx, dy);
    return other != nullptr && !other->gloss.is_empty() ? &other->gloss : nullptr;
  });
}

}  // namespace shadecast
