#pragma once

#include <span>
#include <utility>
#include <vector>

#include "raster/cover.h"
#include "reference/short_box.h"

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

  /// What a triangle that is smaller than a pixel adds to it.
  struct Speck {
    HitWord word;
    std::int16_t x, y;
    bool opaque;
  };

  struct Bin {
    std::vector<BoxedPrimitive> triangles, spheres;
    std::vector<Speck> specks;
  };

  ScreenTriangle screen_triangle(std::uint32_t primitive) const;
  void project(std::size_t first, std::size_t last);
  void sort_triangles(std::uint32_t first, std::uint32_t last, std::span<Bin> bins) const;
  void sort_spheres(std::uint32_t first, std::uint32_t last, std::span<Bin> bins) const;
  void cover_triangles(std::span<const BoxedPrimitive> bin, const HitLists& lists) const;
  void cover_triangle(const BandCoverer& coverer, std::uint32_t primitive, PixelBox box) const;

  const ObjectsView* objects_ = nullptr;
  const Camera* camera_ = nullptr;
  const SamplePattern* pattern_ = nullptr;
  HitLists whole_;
  std::vector<glm::vec3> corners_;  ///< Each vertex on the screen,
  std::vector<ShortBox> near_;      ///< and the pixels in its reach.
  std::vector<float> sample_x_;     ///< The image position of each sample of a row,
  std::vector<float> sample_y_;     ///< and how far below the row's top it is.
  std::size_t bands_ = 0;
  std::vector<Bin> bins_;  ///< For each run of primitives, for each band.
};

}  // namespace shadecast
