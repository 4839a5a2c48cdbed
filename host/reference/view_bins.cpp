#include "reference/view_bins.h"

#include <algorithm>
#include <span>

#include "reference/lane_spheres.h"
#include "reference/lanes.h"
#include "reference/parallel.h"
#include "reference/sample_lanes.h"

namespace shadecast {
namespace {

/// A thread's words. Clearing only the planes that were used costs less than clearing all.
class BandWords {
 public:
  HitWord* take(const HitLists& lists) {
    for (std::size_t first = 0; first < used_; first += plane_) {
      const std::span plane(words_.data() + first, plane_);
      if (first > 0 && std::ranges::all_of(plane, [](HitWord word) { return word == 0; })) break;
      std::ranges::fill(plane, 0);
    }
    plane_ = lists.plane();
    used_ = lists.word_count();
    // The last lanes of the last row add nothing, but they do it past the end.
    if (words_.size() < used_ + sample_lanes) words_.resize(used_ + sample_lanes);
    return words_.data();
  }

 private:
  std::vector<HitWord> words_;
  std::size_t plane_ = 0;
  std::size_t used_ = 0;
};

/// Primitives are sorted so many at a time.
constexpr std::uint32_t block = 256;

/// Some of a block's primitives. Which of the small ones pass a test is a matter of chance, so no
/// branch depends on that.
class Chosen {
 public:
  void add_if(bool passes, std::uint32_t i) {
    numbers_[count_] = i;
    count_ += passes;
  }

  const std::uint32_t* begin() const { return numbers_; }
  const std::uint32_t* end() const { return numbers_ + count_; }

 private:
  std::uint32_t numbers_[block];
  std::size_t count_ = 0;
};

/// Vertices may lie anywhere in memory, and waiting for them would take half the time.
template <class Vertex>
void prefetch_corners(const Vertex* vertices, const Triangle& triangle) {
  __builtin_prefetch(vertices + triangle.corners.x);
  __builtin_prefetch(vertices + triangle.corners.y);
  __builtin_prefetch(vertices + triangle.corners.z);
}

template <class Visit>
void for_each_band(ShortBox box, const Visit& visit) {
  const unsigned first = box.box().rows.first, last = box.box().rows.last - 1;
  for (unsigned band = first / band_height; band <= last / band_height; ++band) visit(band);
}

}  // namespace

ScreenTriangle ViewBins::screen_triangle(std::uint32_t primitive) const {
  const glm::uvec3 corners = objects_->geometry.triangles[primitive].corners;
  return {corners_[corners.x], corners_[corners.y], corners_[corners.z]};
}

IN_LANES void ViewBins::project(std::size_t first, std::size_t last) {
  const glm::vec3* positions = objects_->geometry.positions.data();
  glm::vec3* corners = corners_.data();
  ShortBox* near = near_.data();
  const PixelBox whole(whole_.first, whole_.last);
  const float reach = cover_reach(*pattern_);
  with_camera(*camera_, [&](const Camera& camera) {
    const Projection projection(camera);
    const auto project_one = [&](std::size_t i) {
      const glm::vec3 at = projection({positions[i].x, positions[i].y, positions[i].z});
      corners[i].x = at.x, corners[i].y = at.y, corners[i].z = at.z;
      near[i].set(whole.near({at.x, at.y}, {at.x, at.y}, reach));
    };
#pragma omp simd
    for (std::size_t i = first; i < last; ++i) project_one(i);
  });
}

IN_LANES void ViewBins::sort_triangles(std::uint32_t first, std::uint32_t last,
                                       std::span<Bin> bins) const {
  const Triangle* triangles = objects_->geometry.triangles.data();
  const ShortBox* near = near_.data();
  const BandCoverer coverer{*objects_, *camera_, *pattern_, whole_};
  const bool has_specks = whole_.samples == 1;
  for (std::uint32_t start = first; start < last; start += block) {
    ShortBox boxes[block];
    Chosen in_reach, larger, specks, hits;
    const Triangle* own = triangles + start;
    const Triangle* later = last - start >= 2 * block ? own + 64 : own;
    for (std::size_t i = 0, count = std::min(block, last - start); i < count; ++i) {
      prefetch_corners(near, later[i]);
      const glm::uvec3 corners = own[i].corners;
      const ShortBox box = around(near[corners.x], near[corners.y], near[corners.z]);
      boxes[i] = box;
      in_reach.add_if(!box.empty(), i);
    }
    for (const std::uint32_t i : in_reach) {
      prefetch_corners(corners_.data(), own[i]);
      const bool is_speck = has_specks & boxes[i].is_one_pixel();
      specks.add_if(is_speck, i);
      larger.add_if(!is_speck, i);
    }
    for (const std::uint32_t i : larger) {
      for_each_band(boxes[i], [&](int band) {
        bins[band].triangles.push_back({boxes[i], start + i});
      });
    }
    // Two thirds of the specks miss, and their corners are in the cache only now.
    const auto weights = [&](std::uint32_t i) {
      return screen_triangle(start + i).weights(boxes[i].sides[0] + 0.5f, boxes[i].sides[1] + 0.5f);
    };
    for (const std::uint32_t i : specks) hits.add_if(weights(i).cover(), i);
    for (const std::uint32_t i : hits) {
      const ScreenTriangle shape = screen_triangle(start + i);
      const float nearness = shape.nearness(weights(i), camera_->orthographic);
      coverer.with_entry(start + i, shape, [&](const HitEntry& entry) {
        const std::int16_t x = boxes[i].sides[0], y = boxes[i].sides[1];
        bins[y / band_height].specks.push_back({entry.word(nearness), x, y, entry.opaque()});
      });
    }
  }
}

IN_LANES void ViewBins::sort_spheres(std::uint32_t first, std::uint32_t last,
                                     std::span<Bin> bins) const {
  const GeometryView& geometry = objects_->geometry;
  const BandCoverer coverer{*objects_, *camera_, *pattern_, whole_};
  with_camera(*camera_, [&](const Camera& camera) {
    const Projection projection(camera);
    for (std::uint32_t start = first; start < last; start += block) {
      const std::size_t count = std::min(block, last - start);
      ShortBox boxes[block];
      const Sphere* spheres = &geometry.spheres[geometry.sphere_index(start)];
      const auto bound = [&](std::size_t i) {
        const glm::vec3& center = spheres[i].center;
        boxes[i].set(
            coverer.box_of(projection, {{center.x, center.y, center.z}, spheres[i].radius}));
      };
#pragma omp simd
      for (std::size_t i = 0; i < count; ++i) bound(i);
      Chosen in_reach;
      for (std::size_t i = 0; i < count; ++i) in_reach.add_if(!boxes[i].empty(), i);
      for (const std::uint32_t i : in_reach) {
        for_each_band(boxes[i], [&](int band) {
          bins[band].spheres.push_back({boxes[i], start + i});
        });
      }
    }
  });
}

void ViewBins::fill(const ObjectsView& objects, const Camera& camera, const SamplePattern& pattern,
                    const HitLists& whole) {
  objects_ = &objects;
  camera_ = &camera;
  pattern_ = &pattern;
  whole_ = whole;
  sample_x_.clear();
  sample_y_.clear();
  for (int x = whole.first.x; x < whole.last.x + sample_lanes; ++x) {
    for (int i = 0; i < pattern.count(); ++i) {
      sample_x_.push_back(x + pattern[i].x);
      sample_y_.push_back(pattern[i].y);
    }
  }

  constexpr std::size_t least_run = 1 << 15, most_runs = 32;
  const GeometryView& geometry = objects.geometry;
  const std::size_t vertices = geometry.positions.size();
  corners_.resize(vertices);
  near_.resize(vertices);
  in_parallel((vertices + least_run - 1) / least_run, 1, [&](std::size_t run) {
    project(run * least_run, std::min((run + 1) * least_run, vertices));
  });

  const std::size_t count = geometry.primitive_count();
  const std::size_t runs = std::clamp<std::size_t>(count / least_run, 1, most_runs);
  bands_ = (whole.last.y + band_height - 1) / band_height;
  bins_.resize(runs * bands_);
  in_parallel(runs, 1, [&](std::size_t run) {
    const std::span bins = std::span(bins_).subspan(run * bands_, bands_);
    for (Bin& bin : bins) bin.triangles.clear(), bin.spheres.clear(), bin.specks.clear();
    const std::size_t first = count * run / runs, last = count * (run + 1) / runs;
    const std::size_t first_sphere =
        std::clamp<std::size_t>(geometry.triangles.size(), first, last);
    sort_triangles(first, first_sphere, bins);
    sort_spheres(first_sphere, last, bins);
  });
}

void ViewBins::cover_triangle(const BandCoverer& coverer, std::uint32_t primitive,
                              PixelBox box) const {
  const ScreenTriangle shape = screen_triangle(primitive);
  const HitLists lists = coverer.lists;
  const bool orthographic = camera_->orthographic;
  coverer.with_entry(primitive, shape, [&](const HitEntry entry) {
    const auto cover_row = [&](int y, Span columns) {
      const std::uint32_t row = lists.slot(lists.first.x, y);
      const int end = (columns.last - lists.first.x) * lists.samples;
      for (int i = (columns.first - lists.first.x) * lists.samples; i < end; i += sample_lanes) {
        const EdgeWeights<Floats> weights = shape.weights(
            load<Floats>(&sample_x_[i]), static_cast<float>(y) + load<Floats>(&sample_y_[i]));
        add_samples(lists, row + i, entry, shape.nearness(weights, orthographic),
                    weights.cover() & (Ints{0, 1, 2, 3, 4, 5, 6, 7} < end - i));
      }
    };
    if (box.columns.size() * lists.samples <= 2 * sample_lanes) {
      for (int y = box.rows.first; y < box.rows.last; ++y) cover_row(y, box.columns);
      return;
    }
    const RowSpans spans(shape, cover_reach(*pattern_));
    for (int y = box.rows.first; y < box.rows.last; ++y) cover_row(y, spans.in_row(y, box.columns));
  });
}

IN_LANES void ViewBins::cover_triangles(std::span<const BoxedPrimitive> bin,
                                        const HitLists& lists) const {
  const BandCoverer coverer{*objects_, *camera_, *pattern_, lists};
  const Triangle* triangles = objects_->geometry.triangles.data();
  for (std::size_t i = 0; i < bin.size(); ++i) {
    constexpr std::size_t ahead = 6;
    if (i + 2 * ahead < bin.size()) {
      __builtin_prefetch(&triangles[bin[i + 2 * ahead].primitive]);
      prefetch_corners(corners_.data(), triangles[bin[i + ahead].primitive]);
    }
    cover_triangle(coverer, bin[i].primitive, bin[i].box.within({lists.first.y, lists.last.y}));
  }
}

HitLists ViewBins::list(int top) const {
  thread_local BandWords words;
  HitLists lists = whole_;
  lists.first.y = std::max(top, whole_.first.y);
  lists.last.y = std::min(top + band_height, whole_.last.y);
  lists.words = words.take(lists);
  for (std::size_t bin = top / band_height; bin < bins_.size(); bin += bands_) {
    const Bin& own = bins_[bin];
    cover_triangles(own.triangles, lists);
    if (!own.spheres.empty()) cover_spheres(*objects_, *camera_, *pattern_, lists, own.spheres);
    for (const Speck& speck : own.specks) {
      const std::uint32_t place = lists.slot(speck.x, speck.y);
      speck.opaque ? lists.add_opaque(place, speck.word, PlainFetchMax{})
                   : lists.add_layer(place, speck.word, PlainFetchMax{});
    }
  }
  return lists;
}

}  // namespace shadecast
