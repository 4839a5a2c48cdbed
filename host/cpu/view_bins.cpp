#include "cpu/view_bins.h"

#include <algorithm>
#include <span>

#include "cpu/lane_spheres.h"
#include "cpu/lanes.h"
#include "cpu/parallel.h"
#include "cpu/sample_lanes.h"

namespace shadecast {
namespace {

/// A thread's keys. Clearing only the planes that were used costs less than clearing all.
class BandWords {
 public:
  VisibilityKey* take(const VisibilityBuffer& visibility) {
    for (std::size_t first = 0; first < used_; first += plane_) {
      const std::span plane(keys_.data() + first, plane_);
      if (first > 0 && std::ranges::all_of(plane, [](VisibilityKey key) { return key == 0; }))
        break;
      std::ranges::fill(plane, 0);
    }
    plane_ = visibility.plane();
    used_ = visibility.key_count();
    // The last lanes of the last row add nothing, but they do it past the end.
    if (keys_.size() < used_ + sample_lanes) keys_.resize(used_ + sample_lanes);
    return keys_.data();
  }

 private:
  std::vector<VisibilityKey> keys_;
  std::size_t plane_ = 0;
  std::size_t used_ = 0;
};

/// A meshlet's vertices on the screen, and the pixels in reach of each.
class ScreenMeshlet {
 public:
  ScreenMeshlet(const Meshlet& meshlet, const Camera& camera, const PixelBox whole,
                const float reach) {
    const float *x = meshlet.x.data(), *y = meshlet.y.data(), *z = meshlet.z.data();
    const std::size_t count = meshlet.x.size();
    with_camera(camera, [&](const Camera& own) {
      const Projection projection(own);
      const auto project = [&](std::size_t i) {
        const glm::vec3 at = projection({x[i], y[i], z[i]});
        x_[i] = at.x, y_[i] = at.y, z_[i] = at.z;
        near_[i].set(whole.near({at.x, at.y}, {at.x, at.y}, reach));
      };
#pragma omp simd
      for (std::size_t i = 0; i < count; ++i) project(i);
    });
  }

  ShortBox box(Meshlet::Corners t) const { return around(near_[t.a], near_[t.b], near_[t.c]); }
  ScreenTriangle shape(Meshlet::Corners t) const { return {at(t.a), at(t.b), at(t.c)}; }

 private:
  glm::vec3 at(std::uint32_t i) const { return {x_[i], y_[i], z_[i]}; }

  alignas(32) float x_[Meshlet::max_vertices], y_[Meshlet::max_vertices], z_[Meshlet::max_vertices];
  alignas(32) ShortBox near_[Meshlet::max_vertices];
};

template <class Visit>
void for_each_band(ShortBox box, const Visit& visit) {
  const unsigned first = box.box().rows.first, last = box.box().rows.last - 1;
  for (unsigned band = first / band_height; band <= last / band_height; ++band) visit(band);
}

}  // namespace

/// Some of a meshlet's triangles, on the screen.
struct ViewBins::TriangleBlock : BoxBlock {
  const ScreenMeshlet& screen;
  const Material& material;
  const Meshlet::Corners* triangles;
  std::uint32_t first;  ///< The primitive.

  TriangleBlock(const Meshlet& meshlet, const ScreenMeshlet& vertices, const Material& own,
                std::size_t start)
      : screen(vertices),
        material(own),
        triangles(&meshlet.triangles[start]),
        first(meshlet.first + start) {
    const std::size_t count = std::min<std::size_t>(size, meshlet.triangles.size() - start);
    meshlet.prefetch_next(start, count);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) boxes[i] = screen.box(triangles[i]);
    measure(count);
  }

  ScreenTriangle shape(int i) const { return screen.shape(triangles[i]); }

  template <class Use>
  void with_entry(int i, const Use& use) const {
    BandRasteriser::with_entry(first + i, shape(i), material, triangles[i].flipped, use);
  }
};

void ViewBins::add_specks(const TriangleBlock& block, Chosen chosen, int first,
                          std::span<Bin> bins) const {
  const auto samples_of = [&](const PixelBox& box) -> const BoxSamples& {
    return box_samples_[box.columns.size() - 1];
  };
  std::uint8_t covered[BoxBlock::size];
  EdgeWeights<Floats> weights[BoxBlock::size];
  Chosen hits = 0;
  for_each_bit(chosen, [&](int i) {
    const PixelBox box = block.boxes[i].box();
    const BoxSamples& samples = samples_of(box);
    const float left = box.columns.first, top = box.rows.first;
    const auto lanes = [&](const float* values) { return load<Floats>(values + first); };
    const EdgeWeights<Floats> own =
        block.shape(i).weights(left + lanes(samples.column) + lanes(samples.x),
                               top + lanes(samples.row) + lanes(samples.y));
    weights[i].a = own.a, weights[i].b = own.b, weights[i].c = own.c;
    covered[i] = bits_of(own.cover() & first_lanes(block.pixels(i) * whole_.samples - first));
    hits |= Chosen{covered[i] != 0} << i;
  });
  for_each_bit(hits, [&](int i) {
    block.with_entry(i, [&](const PrimitiveKey& entry) {
      const Floats inverse_depth = block.shape(i).inverse_depth(weights[i], camera_->orthographic);
      const PixelBox box = block.boxes[i].box();
      const BoxSamples::Place* places = samples_of(box).places + first;
      for_each_bit(covered[i], [&](int lane) {
        const std::uint16_t x = box.columns.first + places[lane].column,
                            y = box.rows.first + places[lane].row;
        bins[y / band_height].specks.push_back(
            {entry.key(inverse_depth[lane]), x, y, places[lane].sample, entry.opaque()});
      });
    });
  });
}

IN_LANES void ViewBins::sort_triangles(const Meshlet& meshlet, SortedRun& run) const {
  const ScreenMeshlet screen(meshlet, *camera_, {whole_.first, whole_.last},
                             cover_reach(*pattern_));
  const Material& material = objects_->materials[objects_->part_materials[meshlet.part]];
  for (std::size_t start = 0; start < meshlet.triangles.size(); start += BoxBlock::size) {
    const TriangleBlock block(meshlet, screen, material, start);
    const Chosen larger = block.larger_than(box_samples_.size());
    for_each_bit(larger, [&](int i) {
      block.with_entry(i, [&](const PrimitiveKey& entry) {
        const BoxedPrimitive boxed{block.boxes[i], static_cast<std::uint32_t>(run.larger.size())};
        for_each_band(boxed.box, [&](int band) { run.bins[band].triangles.push_back(boxed); });
        run.larger.push_back({block.shape(i), entry});
      });
    });
    for (int first = 0;; first += sample_lanes) {
      const Chosen unfinished = block.larger_than(first / whole_.samples) & ~larger;
      if (unfinished == 0) break;
      add_specks(block, unfinished, first, run.bins);
    }
  }
}

IN_LANES void ViewBins::sort_spheres(std::uint32_t first, std::uint32_t last,
                                     std::span<Bin> bins) const {
  const GeometryView& geometry = objects_->geometry;
  const BandRasteriser rasteriser{*objects_, *camera_, *pattern_, whole_};
  with_camera(*camera_, [&](const Camera& camera) {
    const Projection projection(camera);
    for (std::uint32_t start = first; start < last; start += BoxBlock::size) {
      const std::size_t count = std::min(BoxBlock::size, last - start);
      BoxBlock block;
      ShortBox* boxes = block.boxes;
      const Sphere* spheres = &geometry.spheres[geometry.sphere_index(start)];
      const auto bound = [&](std::size_t i) {
        const glm::vec3& center = spheres[i].center;
        boxes[i].set(
            rasteriser.box_of(projection, {{center.x, center.y, center.z}, spheres[i].radius}));
      };
#pragma omp simd
      for (std::size_t i = 0; i < count; ++i) bound(i);
      block.measure(count);
      for_each_bit(block.larger_than(0), [&](std::uint32_t i) {
        for_each_band(boxes[i], [&](int band) {
          bins[band].spheres.push_back({boxes[i], start + i});
        });
      });
    }
  });
}

void ViewBins::fill(const ObjectsView& objects, std::span<const PrimitiveRun> runs,
                    const Camera& camera, const SamplePattern& pattern,
                    const VisibilityBuffer& whole) {
  objects_ = &objects;
  camera_ = &camera;
  pattern_ = &pattern;
  whole_ = whole;
  sample_x_.clear();
  sample_y_.clear();
  box_samples_.clear();
  for (int width = 1; width * pattern.count() <= BoxSamples::most; ++width) {
    box_samples_.emplace_back(width, pattern);
  }
  for (int x = whole.first.x; x < whole.last.x + sample_lanes; ++x) {
    for (int i = 0; i < pattern.count(); ++i) {
      sample_x_.push_back(x + pattern[i].x);
      sample_y_.push_back(pattern[i].y);
    }
  }

  runs_.resize(runs.size());
  in_parallel(runs.size(), 1, [&](std::size_t i) {
    SortedRun& run = runs_[i];
    run.larger.clear();
    run.bins.resize((whole.last.y + band_height - 1) / band_height);
    for (Bin& bin : run.bins) bin.triangles.clear(), bin.spheres.clear(), bin.specks.clear();
    runs[i].for_each_meshlet([&](const Meshlet& meshlet) { sort_triangles(meshlet, run); });
    sort_spheres(runs[i].triangles_end(), runs[i].last(), run.bins);
  });
}

void ViewBins::cover_triangle(const LargerTriangle triangle, PixelBox box,
                              const VisibilityBuffer visibility) const {
  const ScreenTriangle& shape = triangle.shape;
  const bool orthographic = camera_->orthographic;
  const auto cover_row = [&](int y, Span columns) {
    const std::uint32_t row = visibility.slot(visibility.first.x, y);
    const int end = (columns.last - visibility.first.x) * visibility.samples;
    for (int i = (columns.first - visibility.first.x) * visibility.samples; i < end;
         i += sample_lanes) {
      const EdgeWeights<Floats> weights = shape.weights(
          load<Floats>(&sample_x_[i]), static_cast<float>(y) + load<Floats>(&sample_y_[i]));
      add_samples(visibility, row + i, triangle.entry, shape.inverse_depth(weights, orthographic),
                  weights.cover() & first_lanes(end - i));
    }
  };
  if (box.columns.size() * visibility.samples <= 2 * sample_lanes) {
    for (int y = box.rows.first; y < box.rows.last; ++y) cover_row(y, box.columns);
    return;
  }
  const RowSpans spans(shape, cover_reach(*pattern_));
  for (int y = box.rows.first; y < box.rows.last; ++y) cover_row(y, spans.in_row(y, box.columns));
}

IN_LANES void ViewBins::cover_triangles(const SortedRun& run, std::span<const BoxedPrimitive> bin,
                                        const VisibilityBuffer& visibility) const {
  for (std::size_t i = 0; i < bin.size(); ++i) {
    const LargerTriangle& later = run.larger[bin[std::min(i + 8, bin.size() - 1)].primitive];
    __builtin_prefetch(&later.shape);
    __builtin_prefetch(&later.entry);
    cover_triangle(run.larger[bin[i].primitive],
                   bin[i].box.within({visibility.first.y, visibility.last.y}), visibility);
  }
}

VisibilityBuffer ViewBins::rasterise_band(int top) const {
  thread_local BandWords keys;
  VisibilityBuffer visibility = whole_;
  visibility.first.y = std::max(top, whole_.first.y);
  visibility.last.y = std::min(top + band_height, whole_.last.y);
  visibility.keys = keys.take(visibility);
  for (const SortedRun& run : runs_) {
    const Bin& own = run.bins[top / band_height];
    cover_triangles(run, own.triangles, visibility);
    if (!own.spheres.empty())
      cover_spheres(*objects_, *camera_, *pattern_, visibility, own.spheres);
    for (const Speck& speck : own.specks) {
      const std::uint32_t place = visibility.slot(speck.x, speck.y) + speck.sample;
      speck.opaque ? visibility.add_opaque(place, speck.key, PlainFetchMax{})
                   : visibility.add_layer(place, speck.key, PlainFetchMax{});
    }
  }
  return visibility;
}

}  // namespace shadecast
