#pragma once

#include "kernel/integrator/glossy_filter.h"

// A few samples leave steps in an edge that is much brighter on one side, and sparkle in fine
// foliage. So under `baked` a pixel trades a little light with each of its four neighbours. The
// trade is bounded by how much the two pixels' own shadings differ, and so stays within their
// sampling error. An edge that runs between two plain pixels stays exact, and so does a silhouette.

namespace shadecast {

/// What the filter reads of a pixel. By default it is not opaque, and takes no part.
struct EdgeRecord {
  glm::vec3 color{0.0f};
  float deviation = -1.0f;  ///< Of its shadings' brightness.

  HOST_DEVICE bool is_opaque() const { return deviation >= 0.0f; }
};

HOST_DEVICE inline float edge_brightness(glm::vec3 color) { return color.r + color.g + color.b; }

/// `squares` is the sum of its sites' squared brightness, with the weights that they have in `sum`.
HOST_DEVICE inline EdgeRecord edge_record(const ImageSettings& image, glm::vec4 sum,
                                          float squares) {
  // The bound allows for the rounding of layers' weights. The point filter has nothing to smooth.
  if (!(sum.a > 0.999f * image.samples) || image.lattice_step == 0) return {};
  const float scale = 1.0f / sum.a, mean = edge_brightness(sum) * scale;
  const float deviation = sqrtf(max(squares * scale - mean * mean, 0.0f));
  return {glm::vec3(sum) * scale, min(deviation, tuning::max_edge_deviation / image.gain)};
}

/// What to add to a pixel's sum. `neighbour(dx, dy)` gives the record of a pixel beside it.
template <class Neighbour>
HOST_DEVICE glm::vec4 edge_correction(const ImageSettings& image, const EdgeRecord& own,
                                      Neighbour neighbour) {
  if (!own.is_opaque()) return glm::vec4(0.0f);
  glm::vec3 gained(0.0f);
  for (int side = 0; side < 4; ++side) {
    const int way = side % 2 * 2 - 1;
    const EdgeRecord other = side < 2 ? neighbour(way, 0) : neighbour(0, way);
    const glm::vec3 step = other.color - own.color;
    const float limit = other.is_opaque() ? own.deviation + other.deviation : 0.0f;
    gained += step * (limit / max(edge_brightness(absolute(step)), limit + 1e-20f));
  }
  return {gained * min(tuning::edge_trade * image.samples, tuning::max_edge_trade_samples), 0.0f};
}

/// All that the two filters need of a pixel's sites.
struct FilmSum {
  glm::vec4 sum{0.0f};
  float squares = 0.0f;
  GlossyRecord gloss;

  HOST_DEVICE void add(float weight, glm::vec4 color) {
    sum += weight * color;
    squares += weight * edge_brightness(color) * edge_brightness(color);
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
