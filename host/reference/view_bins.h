#pragma once

#include <span>
#include <utility>
#include <vector>

#include "raster/cover.h"

namespace shadecast {

/// The rows that one task draws. Their lists stay in a core's cache.
inline constexpr int band_height = 8;

/// One thread has a band to itself.
struct PlainFetchMax {
  HitWord operator()(HitWord& word, HitWord value) const {
    return std::exchange(word, word > value ? word : value);
  }
};

/// One view's primitives, sorted into the bands that they may cover.
class ViewBins {
 public:
  /// `whole` is the view's lists, without words. The arguments must outlive the calls of `list`.
  void fill(const ObjectsView& objects, const Camera& camera, const SamplePattern& pattern,
            const HitLists& whole);

  /// The lists of the band that starts at row `top`, valid until this thread's next call. Several
  /// threads may call at once.
  HitLists list(int top) const;

 private:
  using BandCoverer = Coverer<PlainFetchMax>;

  ScreenTriangle screen_triangle(std::uint32_t primitive) const;
  void cover_all(std::span<const std::uint32_t> bin, const HitLists& lists) const;
  void cover_triangle(const BandCoverer& coverer, std::uint32_t primitive) const;

  const ObjectsView* objects_ = nullptr;
  const Camera* camera_ = nullptr;
  const SamplePattern* pattern_ = nullptr;
  HitLists whole_;
  std::vector<glm::vec3> corners_;
  std::vector<float> sample_x_;  ///< The image position of each sample of a row,
  std::vector<float> sample_y_;  ///< and how far below the row's top it is.
  std::size_t bands_ = 0;
  std::vector<std::vector<std::uint32_t>> bins_;  ///< For each run of primitives, for each band.
};

}  // namespace shadecast
