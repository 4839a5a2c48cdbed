#include "cpu/cpu_renderer.h"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <bit>

#include "cpu/band.h"
#include "cpu/band_film.h"
#include "cpu/cpu_device.h"
#include "cpu/host_renderer.h"
#include "cpu/parallel.h"
#include "cpu/view_bins.h"
#include "kernel/scene/camera_passes.h"
#include "kernel/scene/raster_choice.h"
#include "kernel/scene/store_picture.h"

namespace shadecast {
namespace {

void clear(const Band& band, const CameraPass& camera_pass) {
  for (const PassRow& row : pass_table) {
    if (!band.images.has(row.value) || !camera_pass.serves(row.sampling)) continue;
    if (row.sampling == Sampling::lit && band.scene.image.is_composited()) {
      for (int y = band.top; y < band.bottom; ++y) {
        for (int x = 0; x < band.scene.image.width; ++x)
          store_picture(band.scene, band.camera, {x, y}, glm::vec4(0.0f), band.images,
                        band.pixel(x, y));
      }
      continue;
    }
    const Rgba8 empty = row.sampling == Sampling::lit ? band.scene.empty_pixel : Rgba8{};
    const auto start = [&](int y) {
      return band.images.words[static_cast<int>(row.value)].data() +
             band.pixel(0, y) * row.pixel_bytes() / 4;
    };
    std::fill(start(band.top), start(band.bottom), std::bit_cast<std::uint32_t>(empty));
  }
}

class CpuRenderer final : public HostRenderer {
 public:
  void set_geometry(std::shared_ptr<const Geometry> given) override {
    if (given.get() == geometry()) return;
    runs_.clear();
    raster_choice_ = RasterChoice(*given);
    HostRenderer::set_geometry(std::move(given));
  }

 private:
  void bake(View<Surfel> surfels, View<GroundLight> ground, const DrawObserver& observer) override {
    bake_.reset(surfels);
    const std::size_t size = scene().ground_map.size;
    StepCounter counter{observer, DrawProgress::Stage::baking, size};
    in_parallel(size, 1, [&](std::size_t row) {
      counter.begin_one();
      CpuDevice device(frame(), tree(), bake_, min_arena_bytes(frame()));
      bake_ground(device, ground, row * size, size);
    });
  }

  void draw_views(const PassImages& images, const DrawObserver& observer) override {
    const std::size_t views = frame().cameras.size();
    const std::vector<CameraPass> camera_passes = camera_passes_of(scene(), images);
    if (runs_.empty() && rasterises_any(camera_passes)) runs_ = split_into_runs(scene().geometry);
    StepCounter counter{observer, DrawProgress::Stage::drawing,
                        views * camera_passes.size() * band_count()};
    // A view's bins take memory for each primitive, so a large scene has one view in hand.
    const bool is_large = scene().geometry.primitive_count() > 1 << 18;
    in_parallel(views, is_large ? views : 1, [&](std::size_t view) {
      for (const CameraPass& each : camera_passes) draw_view(view, each, images, counter);
    });
  }

  std::size_t band_count() const { return (scene().image.height + band_height - 1) / band_height; }

  VisibilityBuffer buffer_for(std::size_t view, const CameraPass& camera_pass) const {
    return raster_choice_.buffer_for(look(), frame().cameras[view], camera_pass.pattern.count());
  }

  bool rasterises_any(std::span<const CameraPass> camera_passes) const {
    for (std::size_t view = 0; view < frame().cameras.size(); ++view) {
      for (const CameraPass& each : camera_passes) {
        if (buffer_for(view, each).key_count() > 0) return true;
      }
    }
    return false;
  }

  void draw_view(std::size_t view, const CameraPass& camera_pass, const PassImages& images,
                 StepCounter& counter) {
    const Camera& camera = frame().cameras[view];
    const VisibilityBuffer whole = buffer_for(view, camera_pass);
    ViewBins* bins = whole.key_count() > 0 ? &bins_.local() : nullptr;
    if (bins != nullptr) bins->fill(scene(), runs_, camera, camera_pass.pattern, whole);
    const std::size_t first_pixel = view * scene().image.width * scene().image.height;
    const auto draw = [&](std::size_t number, BandFilm& film) {
      counter.begin_one();
      draw_band(view, number, camera_pass, bins, images, film);
    };
    if (!camera_pass.picture || scene().transport.integrator != Integrator::baked) {
      return in_parallel(band_count(), 1, [&](std::size_t number) {
        thread_local BandFilm film;
        draw(number, film);
        film.develop(scene(), camera, images, first_pixel);
      });
    }
    // A band waits for the one below it. The films are a ring that holds a round of bands, and the
    // last two of the round before.
    std::vector<BandFilm>& ring = films_.local();
    const std::size_t bands = band_count(), round = bands_in_a_round();
    ring.resize(std::min(round + 2, bands));
    const auto film_of = [&](std::size_t n) {
      return n < bands ? &ring[n % ring.size()] : nullptr;
    };
    for (std::size_t drawn = 0, developed = 0; drawn < bands;) {
      const std::size_t count = std::min(round, bands - drawn);
      in_parallel(count, 1, [&](std::size_t i) { draw(drawn + i, *film_of(drawn + i)); });
      drawn += count;
      const std::size_t ready = drawn < bands ? drawn - 1 : bands;
      in_parallel(ready - developed, 1, [&](std::size_t i) {
        const std::size_t number = developed + i;
        film_of(number)->filter(scene().image, camera, film_of(number - 1), film_of(number + 1));
        film_of(number)->develop(scene(), camera, images, first_pixel);
      });
      developed = ready;
    }
  }

  /// Enough to keep the threads busy, and few enough that a huge picture's films stay small.
  static std::size_t bands_in_a_round() {
    return std::max(32, 8 * tbb::this_task_arena::max_concurrency());
  }

  /// Stores all but the picture of the built-in models, which it leaves in `film`.
  void draw_band(std::size_t view, std::size_t number, const CameraPass& camera_pass,
                 const ViewBins* bins, const PassImages& images, BandFilm& film) {
    const Camera& camera = frame().cameras[view];
    const int top = static_cast<int>(number) * band_height;
    const int bottom = std::min(top + band_height, scene().image.height);
    Band band{frame(), scene(), tree(), bake_, camera, camera_pass.pattern,
              images,  view,    top,    bottom};
    clear(band, camera_pass);
    film.reset(top, bottom, scene().image.width);
    if (bottom <= camera.first.y || top >= camera.last.y) return;
    if (shaders() != nullptr) {
      for (const Purpose purpose : purposes_of(images)) {
        if (!camera_pass.serves(purpose.sampling)) continue;
        draw_with_shaders(band, *shaders(), purpose, look().lights);
      }
      return;
    }
    if (bins != nullptr) band.visibility = bins->rasterise_band(top);
    if (camera_pass.picture) draw_picture(band, look().lights, film);
    if (camera_pass.blended) draw_blended(band);
    if (camera_pass.centres) draw_centres(band);
  }

  LazyBake bake_;
  RasterChoice raster_choice_;
  std::vector<PrimitiveRun> runs_;
  tbb::enumerable_thread_specific<ViewBins> bins_;
  tbb::enumerable_thread_specific<std::vector<BandFilm>> films_;
};

}  // namespace

std::unique_ptr<Renderer> make_cpu_renderer() { return std::make_unique<CpuRenderer>(); }

}  // namespace shadecast
