#include "reference/view_bins.h"

#include <algorithm>
#include <span>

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

}  // namespace

ScreenTriangle ViewBins::screen_triangle(std::uint32_t primitive) const {
  const glm::uvec3 corners = objects_->geometry.triangles[primitive].corners;
  return {corners_[corners.x], corners_[corners.y], corners_[corners.z]};
}

[[gnu::flatten]] void ViewBins::fill(const ObjectsView& objects, const Camera& camera,
                                     const SamplePattern& pattern, const HitLists& whole) {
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
  const Projection projection(camera);
  corners_.resize(geometry.positions.size());
  in_parallel(corners_.size(), least_run,
              [&](std::size_t i) { corners_[i] = projection(geometry.positions[i]); });

  const std::size_t count = geometry.primitive_count();
  const std::size_t runs = std::clamp<std::size_t>(count / least_run, 1, most_runs);
  bands_ = (whole.last.y + band_height - 1) / band_height;
  bins_.resize(runs * bands_);
  in_parallel(runs, 1, [&](std::size_t run) {
    const BandCoverer coverer{objects, camera, pattern, whole};
    const std::span bins = std::span(bins_).subspan(run * bands_, bands_);
    for (std::vector<std::uint32_t>& bin : bins) bin.clear();
    for (std::uint32_t i = count * run / runs, end = count * (run + 1) / runs; i < end; ++i) {
      const PixelBox box =
          geometry.is_sphere(i)
              ? coverer.box_of(projection, geometry.spheres[geometry.sphere_index(i)])
              : coverer.box_of(screen_triangle(i));
      if (box.empty()) continue;
      for (int band = box.rows.first / band_height; band * band_height < box.rows.last; ++band) {
        bins[band].push_back(i);
      }
    }
  });
}

void ViewBins::cover_triangle(const BandCoverer& coverer, std::uint32_t primitive) const {
  const ScreenTriangle shape = screen_triangle(primitive);
  const PixelBox box = coverer.box_of(shape);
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

IN_LANES void ViewBins::cover_all(std::span<const std::uint32_t> bin, const HitLists& lists) const {
  const BandCoverer coverer{*objects_, *camera_, *pattern_, lists};
  const GeometryView& geometry = objects_->geometry;
  const Projection projection(*camera_);
  for (std::size_t i = 0; i < bin.size(); ++i) {
    // A band's triangles may lie anywhere in memory, and waiting for them took half the time.
    constexpr std::size_t ahead = 6;
    if (i + 2 * ahead < bin.size() && !geometry.is_sphere(bin[i + 2 * ahead])) {
      __builtin_prefetch(&geometry.triangles[bin[i + 2 * ahead]]);
      const glm::uvec3 corners = geometry.triangles[bin[i + ahead]].corners;
      for (int k = 0; k < 3; ++k) __builtin_prefetch(&corners_[corners[k]]);
    }
    if (geometry.is_sphere(bin[i])) {
      const Sphere& sphere = geometry.spheres[geometry.sphere_index(bin[i])];
      coverer.cover_sphere(bin[i], coverer.box_of(projection, sphere));
    } else {
      cover_triangle(coverer, bin[i]);
    }
  }
}

HitLists ViewBins::list(int top) const {
  thread_local BandWords words;
  HitLists lists = whole_;
  lists.first.y = std::max(top, whole_.first.y);
  lists.last.y = std::min(top + band_height, whole_.last.y);
  lists.words = words.take(lists);
  for (std::size_t bin = top / band_height; bin < bins_.size(); bin += bands_) {
    cover_all(bins_[bin], lists);
  }
  return lists;
}

}  // namespace shadecast
