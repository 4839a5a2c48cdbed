#pragma once

#include <span>
#include <vector>

#include "kernel/film/pass_set.h"
#include "kernel/integrator/edge_filter.h"

namespace shadecast {

/// The CPU's film stage. It holds the sums of those of a band's pixels that show something, until
/// the bands above and below have been shaded too, and then develops them.
class BandFilm {
 public:
  /// Empties it, for these rows of an image.
  void reset(int top, int bottom, int width);

  /// Starts a pixel, and returns its number.
  std::uint32_t open(glm::ivec2 pixel) {
    places_[count_] = (pixel.y - top_) * width_ + pixel.x;
    sums_[count_] = glm::vec4(0.0f);
    squares_[count_] = 0.0f;
    return count_++;
  }

  glm::vec4* sums() { return sums_.data(); }
  /// As in `FilmSum`.
  float* squares() { return squares_.data(); }

  /// The pixels' numbers must not fall from call to call.
  void add_gloss(std::uint32_t number, const GlossyRecord& record) {
    if (!glossy_numbers_.empty() && glossy_numbers_.back() == number) {
      return records_.back().add(record);
    }
    glossy_numbers_.push_back(number);
    records_.push_back(record);
  }

  /// Under `baked`, call this when all sites have been added, and before a neighbour's `filter`.
  void finish(const ImageSettings& image);

  /// What `filtered_sum` does. A neighbour is null at the image's edge.
  void filter(const ImageSettings& image, const Camera& camera, const BandFilm* above,
              const BandFilm* below);

  /// `first_pixel` is the place of the view in `images`.
  void develop(const SceneView& scene, const Camera& camera, const PassImages& images,
               std::size_t first_pixel);

 private:
  void filter_edges(const ImageSettings& image, const BandFilm* above, const BandFilm* below);
  void filter_gloss(const Camera& camera, const BandFilm* above, const BandFilm* below);

  /// For each pixel of a row, its record or null. The row has a margin of the filter's radius.
  const GlossyRecord* const* record_row(int y) const;

  int top_ = 0, bottom_ = 0, width_ = 0;
  std::uint32_t count_ = 0;
  std::vector<std::uint32_t> places_;  ///< In the band.
  std::vector<glm::vec4> sums_;
  std::vector<float> squares_;
  std::vector<Rgba8> bytes_;

  std::vector<EdgeRecord> edges_;  ///< For each place in the band, if it shows anything.

  std::vector<std::uint32_t> glossy_numbers_;
  std::vector<GlossyRecord> records_;
  std::vector<const GlossyRecord*> record_rows_;
};

}  // namespace shadecast
