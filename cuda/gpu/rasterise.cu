// A thread for each primitive in each view covers a small one itself, and cuts a large one into
// tiles. A second launch gives each row of each tile a thread.

#include "gpu/rasterise.h"

#include "gpu/runtime/launch.h"
#include "kernel/raster/rasteriser.h"
#include "kernel/scene/raster_choice.h"

namespace shadecast {
namespace {

constexpr int max_own_pixels = 16, tile_rows = 8, tile_columns = 64;
/// About as many as an H100 holds at once.
constexpr std::size_t max_row_threads = 1 << 18;

struct RasterJob {
  ObjectsView objects;
  View<const Camera> cameras;
  SamplePattern pattern;
  RasterisedViews views;
  View<CoverTile> tiles;
  View<std::uint64_t> tile_count;  ///< Of those offered, which may be more than fit.
};

/// One primitive in one view.
class Shape {
 public:
  HOST_DEVICE Shape(const RasterJob& job, std::uint32_t view, std::uint32_t primitive)
      : rasteriser_{job.objects, job.cameras[view], job.pattern, job.views.visibility[view]},
        primitive_(primitive) {
    const GeometryView& geometry = job.objects.geometry;
    const Projection projection(rasteriser_.camera);
    if (is_sphere()) {
      box_ = rasteriser_.box_of(projection, geometry.spheres[geometry.sphere_index(primitive)]);
      return;
    }
    const glm::uvec3 corners = geometry.triangles[primitive].corners;
    triangle_ = {projection(geometry.positions[corners.x]),
                 projection(geometry.positions[corners.y]),
                 projection(geometry.positions[corners.z])};
    box_ = rasteriser_.box_of(triangle_);
  }

  HOST_DEVICE PixelBox box() const { return box_; }

  HOST_DEVICE void cover(PixelBox box) const {
    if (is_sphere()) return rasteriser_.cover_sphere(primitive_, box);
    rasteriser_.with_entry(primitive_, triangle_, [&](const PrimitiveKey& entry) {
      rasteriser_.cover(triangle_, entry, box);
    });
  }

  /// What the rows of a tile may cover. A thin, slanted triangle has little of its box.
  HOST_DEVICE Span columns_from(int top) const {
    if (is_sphere() || box_.columns.size() <= tile_columns) return box_.columns;
    constexpr int half = tile_rows / 2;
    return RowSpans(triangle_, cover_reach(rasteriser_.pattern) + half)
        .in_row(top + half, box_.columns);
  }

  HOST_DEVICE void cover_row(int first_column, int y) const {
    if (y >= box_.rows.last) return;
    Span columns{first_column, glm::min(first_column + tile_columns, box_.columns.last)};
    if (!is_sphere()) {
      columns = RowSpans(triangle_, cover_reach(rasteriser_.pattern)).in_row(y, columns);
    }
    cover({columns, {y, y + 1}});
  }

 private:
  HOST_DEVICE bool is_sphere() const { return rasteriser_.objects.geometry.is_sphere(primitive_); }

  Rasteriser<AtomicFetchMax> rasteriser_;
  std::uint32_t primitive_;
  ScreenTriangle triangle_{};
  PixelBox box_{Span{}, Span{}};
};

struct CoverPrimitive {
  RasterJob job;

  HOST_DEVICE void operator()(std::size_t index) const {
    const std::uint32_t count = job.objects.geometry.primitive_count(), number = index;
    const std::uint32_t view = job.views.first + number / count, primitive = number % count;
    if (job.views.visibility[view].keys == nullptr) return;
    const Shape shape(job, view, primitive);
    const PixelBox box = shape.box();
    if (box.empty()) return;
    if (box.columns.size() * box.rows.size() <= max_own_pixels) return shape.cover(box);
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
  RasterJob job;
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
  std::size_t keys = 0;
  std::size_t samples = 0;
};

/// Threads are numbered in 32 bits.
std::vector<Run> runs_of(const std::vector<VisibilityBuffer>& visibility, std::size_t primitives) {
  std::vector<Run> runs{{0}};
  for (int view = 0; view < std::ssize(visibility); ++view) {
    if (runs.back().keys + visibility[view].key_count() > RasterChoice::max_keys ||
        (runs.back().count + 1) * primitives > UINT32_MAX) {
      runs.push_back({view});
    }
    ++runs.back().count;
    runs.back().keys += visibility[view].key_count();
    runs.back().samples += visibility[view].plane();
  }
  return runs;
}

}  // namespace

void GpuRasteriser::list(Stream& stream, const ObjectsView& objects, View<const Camera> cameras,
                         const SamplePattern& pattern, std::vector<VisibilityBuffer> visibility,
                         const std::function<void(RasterisedViews)>& draw) {
  const std::size_t primitives = objects.geometry.primitive_count();
  const std::vector<Run> runs = runs_of(visibility, primitives);
  // Later runs take no more than this, so the keys stay where they are.
  VisibilityKey* const keys =
      keys_.resize(stream, std::ranges::max(runs, {}, &Run::keys).keys).data();
  for (const Run& run : runs) {
    std::size_t used = 0;
    for (VisibilityBuffer& own : std::span(visibility).subspan(run.first, run.count)) {
      if (own.key_count() > 0) own.keys = keys + used;
      used += own.key_count();
    }
  }
  const View<const VisibilityBuffer> uploaded = buffers_.upload_own(stream, std::move(visibility));
  for (const Run& run : runs) {
    const RasterisedViews views{uploaded, run.first, run.count};
    if (run.keys > 0) {
      keys_.zeros(stream, run.keys);
      const RasterJob job{objects,
                          cameras,
                          pattern,
                          views,
                          tiles_.resize(stream, run.samples / 8 + 1),
                          tile_count_.zeros(stream, 1)};
      launch("cover primitives", stream, run.count * primitives, CoverPrimitive{job});
      const std::size_t threads = std::min(job.tiles.size() * tile_rows, max_row_threads);
      launch("cover rows", stream, threads, CoverRows{job, threads});
    }
    draw(views);
  }
}

}  // namespace shadecast
