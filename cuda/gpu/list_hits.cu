// A thread for each primitive in each view covers a small one itself, and cuts a large one into
// tiles. A second launch gives each row of each tile a thread.

#include "gpu/list_hits.h"

#include "gpu/runtime/launch.h"
#include "kernel/raster/cover.h"
#include "kernel/scene/object_order.h"

namespace shadecast {
namespace {

constexpr int most_own_pixels = 16, tile_rows = 8, tile_columns = 64;
/// About as many as an H100 holds at once.
constexpr std::size_t most_row_threads = 1 << 18;

struct ListJob {
  ObjectsView objects;
  View<const Camera> cameras;
  SamplePattern pattern;
  ListedViews views;
  View<CoverTile> tiles;
  View<std::uint64_t> tile_count;  ///< Of those offered, which may be more than fit.
};

/// One primitive in one view.
class Shape {
 public:
  HOST_DEVICE Shape(const ListJob& job, std::uint32_t view, std::uint32_t primitive)
      : coverer_{job.objects, job.cameras[view], job.pattern, job.views.lists[view]},
        primitive_(primitive) {
    const GeometryView& geometry = job.objects.geometry;
    const Projection projection(coverer_.camera);
    if (is_sphere()) {
      box_ = coverer_.box_of(projection, geometry.spheres[geometry.sphere_index(primitive)]);
      return;
    }
    const glm::uvec3 corners = geometry.triangles[primitive].corners;
    triangle_ = {projection(geometry.positions[corners.x]),
                 projection(geometry.positions[corners.y]),
                 projection(geometry.positions[corners.z])};
    box_ = coverer_.box_of(triangle_);
  }

  HOST_DEVICE PixelBox box() const { return box_; }

  HOST_DEVICE void cover(PixelBox box) const {
    if (is_sphere()) return coverer_.cover_sphere(primitive_, box);
    coverer_.with_entry(primitive_, triangle_,
                        [&](const HitEntry& entry) { coverer_.cover(triangle_, entry, box); });
  }

  /// What the rows of a tile may cover. A thin, slanted triangle has little of its box.
  HOST_DEVICE Span columns_from(int top) const {
    if (is_sphere() || box_.columns.size() <= tile_columns) return box_.columns;
    constexpr int half = tile_rows / 2;
    return RowSpans(triangle_, cover_reach(coverer_.pattern) + half)
        .in_row(top + half, box_.columns);
  }

  HOST_DEVICE void cover_row(int first_column, int y) const {
    if (y >= box_.rows.last) return;
    Span columns{first_column, glm::min(first_column + tile_columns, box_.columns.last)};
    if (!is_sphere()) {
      columns = RowSpans(triangle_, cover_reach(coverer_.pattern)).in_row(y, columns);
    }
    cover({columns, {y, y + 1}});
  }

 private:
  HOST_DEVICE bool is_sphere() const { return coverer_.objects.geometry.is_sphere(primitive_); }

  Coverer<AtomicFetchMax> coverer_;
  std::uint32_t primitive_;
  ScreenTriangle triangle_{};
  PixelBox box_{Span{}, Span{}};
};

struct CoverPrimitive {
  ListJob job;

  HOST_DEVICE void operator()(std::size_t index) const {
    const std::uint32_t count = job.objects.geometry.primitive_count(), number = index;
    const std::uint32_t view = job.views.first + number / count, primitive = number % count;
    if (job.views.lists[view].words == nullptr) return;
    const Shape shape(job, view, primitive);
    const PixelBox box = shape.box();
    if (box.empty()) return;
    if (box.columns.size() * box.rows.size() <= most_own_pixels) return shape.cover(box);
    for (int y = box.rows.first; y < box.rows.last; y += tile_rows) {
      const Span columns = shape.columns_from(y);
      if (columns.size() <= 0) continue;
      const int tiles = (columns.size() + tile_columns - 1) / tile_columns;
      std::uint64_t place = atomic(job.tile_count[0]).fetch_add(tiles, relaxed);
      for (int x = columns.first; x < columns.last; x += tile_columns, ++place) {
        if (place < job.tiles.size()) {
          job.tiles[place] = {view, primitive, {x, y}};
        } else {
          for (int row = 0; row < tile_rows; ++row) shape.cover_row(x, y + row);
        }
      }
    }
  }
};

struct CoverRows {
  ListJob job;
  std::size_t threads;

  HOST_DEVICE void operator()(std::size_t index) const {
    const std::size_t tiles = glm::min<std::size_t>(job.tile_count[0], job.tiles.size());
    for (; index < tiles * tile_rows; index += threads) {
      const CoverTile tile = job.tiles[index / tile_rows];
      Shape(job, tile.view, tile.primitive)
          .cover_row(tile.corner.x, tile.corner.y + static_cast<int>(index % tile_rows));
    }
  }
};

struct Run {
  int first;
  int count = 0;
  std::size_t words = 0;
  std::size_t samples = 0;
};

/// Threads are numbered in 32 bits.
std::vector<Run> runs_of(const std::vector<HitLists>& lists, std::size_t primitives) {
  std::vector<Run> runs{{0}};
  for (int view = 0; view < std::ssize(lists); ++view) {
    if (runs.back().words + lists[view].word_count() > ObjectOrder::most_words ||
        (runs.back().count + 1) * primitives > UINT32_MAX) {
      runs.push_back({view});
    }
    ++runs.back().count;
    runs.back().words += lists[view].word_count();
    runs.back().samples += lists[view].plane();
  }
  return runs;
}

}  // namespace

void HitLister::list(Stream& stream, const ObjectsView& objects, View<const Camera> cameras,
                     const SamplePattern& pattern, std::vector<HitLists> lists,
                     const std::function<void(ListedViews)>& draw) {
  const std::size_t primitives = objects.geometry.primitive_count();
  const std::vector<Run> runs = runs_of(lists, primitives);
  // Later runs take no more than this, so the words stay where they are.
  HitWord* const words =
      words_.resize(stream, std::ranges::max(runs, {}, &Run::words).words).data();
  for (const Run& run : runs) {
    std::size_t used = 0;
    for (HitLists& own : std::span(lists).subspan(run.first, run.count)) {
      if (own.word_count() > 0) own.words = words + used;
      used += own.word_count();
    }
  }
  const View<const HitLists> uploaded = lists_.upload_own(stream, std::move(lists));
  for (const Run& run : runs) {
    const ListedViews views{uploaded, run.first, run.count};
    if (run.words > 0) {
      words_.zeros(stream, run.words);
      const ListJob job{objects,
                        cameras,
                        pattern,
                        views,
                        tiles_.resize(stream, run.samples / 8 + 1),
                        tile_count_.zeros(stream, 1)};
      launch("cover primitives", stream, run.count * primitives, CoverPrimitive{job});
      const std::size_t threads = std::min(job.tiles.size() * tile_rows, most_row_threads);
      launch("cover rows", stream, threads, CoverRows{job, threads});
    }
    draw(views);
  }
}

}  // namespace shadecast
