// The GPU's camera and film stages: samples go into waves, and their colours into pixels.

#include "gpu/gpu_device.h"
#include "kernel/scene/store_picture.h"

namespace shadecast {
namespace {

/// Numbers the groups of samples in a run of views. Pixels go in tiles of 8 x 4, so that a warp's
/// points lie together.
struct Groups {
  ViewRun views;
  std::uint32_t tile_columns, tile_rows;
  std::uint32_t per_pixel;

  Groups(const ImageSettings& image, const ViewRun& run)
      : views(run),
        tile_columns((image.width + 7) / 8),
        tile_rows((run.bottom - run.top + 3) / 4),
        per_pixel((image.samples + group_samples - 1) / group_samples) {}

  std::uint32_t count() const { return views.count * tile_rows * tile_columns * 32 * per_pixel; }

  /// Returns whether it lies in the image.
  HOST_DEVICE bool find_pixel(const ImageSettings& image, std::uint32_t number,
                              PixelIndex& at) const {
    const std::uint32_t tile = number / 32, row = tile / tile_columns;
    at.x = static_cast<int>((tile - row * tile_columns) * 8 + number % 8);
    at.y = views.top + static_cast<int>(row % tile_rows * 4 + number / 8 % 4);
    at.view = views.first + static_cast<int>(row / tile_rows);
    return at.x < image.width && at.y < views.bottom;
  }
};

/// The groups from `first` up to `last` make one wave.
struct WaveGroups {
  Groups groups;
  std::uint32_t first, last;
  Queue<WavePoint> points;
  View<std::uint32_t> first_points;  ///< Of each of those groups.
};

struct FindSites : WaveGroups {
  template <Features features, class Tracer>
  HOST_DEVICE void trace(const Frame& frame, const Tracer& tracer, std::uint32_t i) const {
    const SceneView& scene = frame.scene;
    const std::uint32_t pixel = (first + i) / groups.per_pixel;
    const int sample = static_cast<int>(first + i - pixel * groups.per_pixel) * group_samples;
    first_points[i] = no_item;
    PixelIndex at;
    if (!groups.find_pixel(scene.image, pixel, at)) return;
    const Camera& camera = frame.cameras[at.view];
    if (!camera.may_see(at.x, at.y)) return;
    const PixelKeys keys = groups.views.visibility(at.view).at(at.x, at.y);
    if (!(scene.occlusion.ground_opacity > 0.0f) && keys.sees_nothing(scene.image.samples)) return;
    GroupWriter group(frame, points, at.view);
    const auto add = [&](const ShadingSite& site) { group.add(site); };
    const SampleBundles<features | feature::occlusion | feature::traced, Sampling::lit, Tracer>
        bundles{scene, tracer, camera, keys, {at.x, at.y}};
    bundles.for_each_site(sample, glm::min(sample + group_samples, scene.image.samples), add, add);
    first_points[i] = group.finish();
  }
};

HOST_DEVICE inline void develop(const Frame& frame, PixelIndex at, glm::vec4 sum,
                                const PassImages& images) {
  const ImageSettings& image = frame.scene.image;
  const std::size_t offset = Extent{image.width, image.height}.offset(at);
  if (image.is_composited())
    return store_picture(frame.scene, frame.cameras[at.view], {at.x, at.y}, sum, images, offset);
  FilmPixel<traced_features> film(image, true);
  film.add(sum);
  images.store(picture_pass, offset, sum.a > 0.0f ? film.develop() : frame.scene.empty_pixel);
}

/// A pixel's groups may span waves. Its sum then carries on from one to the next, and so is the
/// same wherever the waves are cut.
struct DevelopPixels : WaveGroups {
  View<const glm::vec4> colors;
  View<const GlossyRecord> gloss;
  View<FilmSum> carried_in, carried_out;
  WaitingRows waiting;
  PassImages images;

  HOST_DEVICE void operator()(const Frame& frame, std::uint32_t i) const {
    const ImageSettings& image = frame.scene.image;
    const std::uint32_t pixel = first / groups.per_pixel + i;
    PixelIndex at;
    if (!groups.find_pixel(image, pixel, at)) return;
    const std::uint32_t own_first = pixel * groups.per_pixel,
                        own_last = own_first + groups.per_pixel;
    FilmSum own = own_first < first ? carried_in[0] : FilmSum{};
    for (std::uint32_t g = glm::max(own_first, first); g < glm::min(own_last, last); ++g) {
      for (std::uint32_t j = first_points[g - first]; j != no_item; j = points.items[j].next) {
        const WavePoint& point = points.items[j];
        own.add(point.site.weight, colors[j], point.is_unlit(frame.scene));
        if (point.has_gloss) own.gloss.add(gloss[j]);
      }
    }
    if (own_last > last) {
      carried_out[0] = own;
    } else if (waiting.pixels.empty()) {
      develop(frame, at, own.sum, images);
    } else if (own.gloss.is_empty()) {
      FilmSum& kept = waiting.at(image, at);
      kept.sum = own.sum, kept.squares = own.squares, kept.gloss.importance = 0.0f;
    } else {
      own.gloss.normalise();
      waiting.at(image, at) = own;
    }
  }
};

/// Develops the pixels that have waited for their neighbours, in some rows of some views.
struct FilterPixels {
  Groups groups;
  WaitingRows waiting;
  PassImages images;

  HOST_DEVICE void operator()(const Frame& frame, std::uint32_t i) const {
    const ImageSettings& image = frame.scene.image;
    PixelIndex at;
    if (!groups.find_pixel(image, i, at)) return;
    const auto neighbour = [&](int dx, int dy) -> const FilmSum* {
      PixelIndex other = at;
      other.x += dx, other.y += dy;
      const bool is_inside =
          other.x >= 0 && other.x < image.width && other.y >= 0 && other.y < image.height;
      return is_inside ? &waiting.at(image, other) : nullptr;
    };
    develop(frame, at, filtered_sum(image, frame.cameras[at.view], neighbour), images);
  }
};

/// A run that ends inside a view leaves its last rows to the next one.
ViewRun rows_with_neighbours(ViewRun views, int height) {
  views.top = std::max(views.top - glossy_filter_radius, 0);
  if (views.bottom < height) views.bottom = std::max(views.bottom - glossy_filter_radius, 0);
  return views;
}

}  // namespace

void draw_waves(Stream& stream, const DrawJob& job, WaveMemory& memory, const ViewRun& views,
                std::span<const Light> lights, const WaitingRows& waiting,
                const PassImages& images) {
  const NvtxRange range("color");
  const SceneView& scene = job.scene;
  const Groups groups(scene.image, views);
  // Most pixels are empty, so a wave may have several groups for each of its points.
  constexpr std::size_t groups_per_point = 4;
  const std::size_t point_bytes =
      WaveNeeds(job).bytes_per_point() + groups_per_point * sizeof(std::uint32_t);
  const int bundles =
      (std::min(scene.image.samples, group_samples) - 1) / scene.pattern.bundle_width() + 1;
  GpuDevice device(stream, job, memory,
                   min_arena_bytes(job) + 2 * max_group_points(job) * point_bytes,
                   std::size_t{2} * groups.count() * bundles * point_bytes);
  const std::size_t capacity = device.fit(point_bytes);
  const Wave wave = Wave::allocate(device, capacity, true);
  const View<std::uint32_t> first_points =
      device.allocate<std::uint32_t>(groups_per_point * capacity);
  View<FilmSum> carried_in = device.allocate<FilmSum>(1), carried_out = device.allocate<FilmSum>(1);

  // A wave that overflows is found again with fewer groups. To make that rare, its size follows the
  // densest of the recent waves, and starts from a subject that fills half of the picture.
  double points_per_group = 0.5 * bundles;
  for (std::uint32_t first = 0; first < groups.count();) {
    const double fitting = std::clamp(capacity / points_per_group, 1.0, 1.0 * first_points.size());
    const std::uint32_t count =
        std::min(static_cast<std::uint32_t>(fitting), groups.count() - first);
    const WaveGroups own{groups, first, first + count, wave.points, first_points};
    device.clear(wave.points);
    device.trace("find sites", count, FindSites{own});
    const std::uint32_t points = device.size(wave.points);
    points_per_group = std::max(0.9 * points_per_group, 1.25 * points / count);
    if (points > capacity) continue;
    shade_wave(device, wave, points, lights);
    const std::uint32_t pixels = (own.last - 1) / groups.per_pixel - first / groups.per_pixel + 1;
    device.for_each(
        "film", pixels,
        DevelopPixels{own, wave.colors, wave.gloss, carried_in, carried_out, waiting, images});
    std::swap(carried_in, carried_out);
    first = own.last;
  }
  if (waiting.pixels.empty()) return;
  const Groups ready(scene.image, rows_with_neighbours(views, scene.image.height));
  device.for_each("filter pixels", ready.count() / ready.per_pixel,
                  FilterPixels{ready, waiting, images});
}

}  // namespace shadecast
