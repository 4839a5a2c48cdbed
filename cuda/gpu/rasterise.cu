// A thread for each primitive in each view covers a small one itself, and cuts a large one into
// tiles. A second launch gives each row of each tile a thread.

#include "gpu/rasterise.h"

#include "gpu/runtime/launch.h"
#include "kernel/raster/rasteriser.h"

namespace shadecast {
namespace {

constexpr int max_own_pixels = 16, tile_rows = 8, tile_columns = 64;
/// Of all a run's views together. A T4 should take about a tenth of a second over them.
constexpr std::size_t max_run_primitives = 1 << 27;
/// Room for tiles. A primitive that finds none covers its rows itself.
constexpr std::size_t samples_per_tile = 8;

struct RasterJob {
  ObjectsView objects;
  View<const Camera> cameras;
  SamplePattern pattern;
  ViewRun views;
  View<CoverTile> tiles;
  View<std::uint64_t> tile_count;  ///< Of those offered, which may be more than fit.
};

/// One primitive in one view.
class Shape {
 public:
  HOST_DEVICE Shape(const RasterJob& job, std::uint32_t view, std::uint32_t primitive)
      : rasteriser_{job.objects, job.cameras[view], job.pattern, job.views.visibility(view)},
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
    if (job.views.visibility(view).keys == nullptr) return;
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

std::size_t bytes_of(const VisibilityBuffer& buffer) {
  return buffer.key_count() * sizeof(VisibilityKey) +
         buffer.plane() / samples_per_tile * sizeof(CoverTile);
}

VisibilityBuffer rows_of(VisibilityBuffer buffer, int top, int bottom) {
  buffer.first.y = std::clamp(buffer.first.y, top, bottom);
  buffer.last.y = std::clamp(buffer.last.y, buffer.first.y, bottom);
  return buffer;
}

/// Cuts views into runs, and gives each run its `buffers`, without their keys.
std::vector<ViewRun> plan_runs(std::span<const VisibilityBuffer> whole, int height,
                               std::size_t primitives, RunLimits limits,
                               std::vector<VisibilityBuffer>& buffers) {
  std::vector<ViewRun> runs;
  std::size_t room = 0;  // In the last run, if it may take another view.
  for (int view = 0; view < std::ssize(whole); ++view) {
    const VisibilityBuffer& own = whole[view];
    const std::size_t bytes = bytes_of(own), count = runs.empty() ? 0 : runs.back().count + 1;
    if (bytes < room && count * height <= limits.rows && count * primitives <= max_run_primitives) {
      ++runs.back().count;
      buffers.push_back(own);
      room -= bytes;
      continue;
    }
    std::size_t rows = limits.rows;
    if (bytes > limits.bytes)
      rows = std::min(rows, (own.last.y - own.first.y) * limits.bytes / bytes);
    const int step = static_cast<int>(std::clamp<std::size_t>(rows, 1, height));
    for (int top = 0; top < height; top += step) {
      const int bottom = std::min(top + step, height);
      runs.push_back({view, 1, top, bottom, static_cast<int>(buffers.size())});
      buffers.push_back(rows_of(own, top, bottom));
    }
    room = step == height && bytes < limits.bytes ? limits.bytes - bytes : 0;
  }
  return runs;
}

}  // namespace

void GpuRasteriser::rasterise(Stream& stream, const SceneView& scene, View<const Camera> cameras,
                              const SamplePattern& pattern, std::span<const VisibilityBuffer> whole,
                              RunLimits limits, const std::function<void(const ViewRun&)>& draw) {
  const std::size_t primitives = scene.geometry.primitive_count();
  std::vector<VisibilityBuffer> buffers;
  std::vector<ViewRun> runs = plan_runs(whole, scene.image.height, primitives, limits, buffers);
  std::vector<std::size_t> keys(runs.size()), samples(runs.size());
  const auto buffers_of = [&](const ViewRun& run) {
    return std::span(buffers).subspan(run.first_buffer, run.count);
  };
  for (std::size_t i = 0; i < runs.size(); ++i) {
    for (const VisibilityBuffer& own : buffers_of(runs[i])) {
      keys[i] += own.key_count();
      samples[i] += own.plane();
    }
  }
  if (runs.empty()) return;
  // No run takes more than this, so the keys stay where they are.
  VisibilityKey* const all_keys = keys_.resize(stream, std::ranges::max(keys)).data();
  for (const ViewRun& run : runs) {
    std::size_t used = 0;
    for (VisibilityBuffer& own : buffers_of(run)) {
      if (own.key_count() > 0) own.keys = all_keys + used;
      used += own.key_count();
    }
  }
  const View<const VisibilityBuffer> uploaded = buffers_.upload_own(stream, std::move(buffers));
  for (std::size_t i = 0; i < runs.size(); ++i) {
    runs[i].buffers = uploaded;
    if (keys[i] > 0) {
      keys_.zeros(stream, keys[i]);
      const RasterJob job{scene,
                          cameras,
                          pattern,
                          runs[i],
                          tiles_.resize(stream, samples[i] / samples_per_tile + 1),
                          tile_count_.zeros(stream, 1)};
      launch("cover primitives", stream, runs[i].count * primitives, CoverPrimitive{job});
      const std::size_t threads = std::min(job.tiles.size() * tile_rows, resident_threads);
      launch("cover rows", stream, threads, CoverRows{job, threads});
    }
    draw(runs[i]);
  }
}

}  // namespace shadecast
