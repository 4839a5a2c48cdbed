#pragma once

#include <span>
#include <utility>
#include <vector>

#include "cpu/box_block.h"
#include "cpu/box_samples.h"
#include "cpu/primitive_runs.h"
#include "kernel/raster/rasteriser.h"

namespace shadecast {

/// The rows that one task draws. Their visibility buffer stays in a core's cache.
inline constexpr int band_height = 8;

/// One thread has a band to itself.
struct PlainFetchMax {
  VisibilityKey operator()(VisibilityKey& key, VisibilityKey value) const {
    return std::exchange(key, key > value ? key : value);
  }
};

/// One view's primitives, sorted into the bands that they may cover.
class ViewBins {
 public:
  /// `whole` is the view's visibility buffer, without keys. The arguments must outlive the calls of
  /// `list`.
  void fill(const ObjectsView& objects, std::span<const PrimitiveRun> runs, const Camera& camera,
            const SamplePattern& pattern, const VisibilityBuffer& whole);

  /// The visibility buffer of the band that starts at row `top`, valid until this thread's next
  /// call. Several threads may call at once.
  VisibilityBuffer rasterise_band(int top) const;

 private:
  using BandRasteriser = Rasteriser<PlainFetchMax>;

  /// What a triangle of a few pixels adds to one sample.
  struct Speck {
    VisibilityKey key;
    std::uint16_t x, y, sample;
    bool opaque;
  };

  struct LargerTriangle {
    ScreenTriangle shape;
    PrimitiveKey entry;
  };

  struct Bin {
    std::vector<BoxedPrimitive> triangles;  ///< Their numbers are among the run's `larger`.
    std::vector<BoxedPrimitive> spheres;
    std::vector<Speck> specks;
  };

  struct SortedRun {
    std::vector<LargerTriangle> larger;
    std::vector<Bin> bins;  ///< For each band.
  };

  struct TriangleBlock;

  /// Tests eight samples of each chosen box, from its `first`. Only the hits go to the bands.
  void add_specks(const TriangleBlock& block, Chosen chosen, int first, std::span<Bin> bins) const;
  void sort_triangles(const Meshlet& meshlet, SortedRun& run) const;
  void sort_spheres(std::uint32_t first, std::uint32_t last, std::span<Bin> bins) const;
  void cover_triangles(const SortedRun& run, std::span<const BoxedPrimitive> bin,
                       const VisibilityBuffer& visibility) const;
  void cover_triangle(LargerTriangle triangle, PixelBox box, VisibilityBuffer visibility) const;

  const ObjectsView* objects_ = nullptr;
  const Camera* camera_ = nullptr;
  const SamplePattern* pattern_ = nullptr;
  VisibilityBuffer whole_;
  std::vector<float> sample_x_;          ///< The image position of each sample of a row,
  std::vector<float> sample_y_;          ///< and how far below the row's top it is.
  std::vector<BoxSamples> box_samples_;  ///< For each width, from 1.
  std::vector<SortedRun> runs_;
};

}  // namespace shadecast
