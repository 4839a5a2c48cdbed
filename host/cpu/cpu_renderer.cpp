#include "cpu/cpu_renderer.h"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <fstream>
#include <optional>
#include <utility>

#include "cpu/band.h"
#include "cpu/cpu_shaders.h"
#include "cpu/host_images.h"
#include "cpu/parallel.h"
#include "cpu/png_writer.h"
#include "cpu/staged_band.h"
#include "cpu/view_bins.h"
#include "io/error.h"
#include "kernel/scene/camera_passes.h"
#include "kernel/scene/host_memory.h"
#include "kernel/scene/raster_choice.h"
#include "kernel/scene/variants.h"

namespace shadecast {
namespace {

/// Tells an observer how many of a stage's steps have begun.
struct StepCounter {
  const DrawObserver& observer;
  DrawProgress::Stage stage;
  std::size_t steps;
  std::atomic<std::size_t> begun = 0;

  void begin_one() {
    if (observer) observer({stage, static_cast<double>(begun++) / steps});
  }
};

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "CPU";
}

class CpuRenderer final : public Renderer {
 public:
  explicit CpuRenderer(CpuMethod method) : method_(method) {}

  bool on_gpu() const override { return false; }
  std::string hardware() const override {
    const int threads = tbb::this_task_arena::max_concurrency();
    return fmt::format("{}, {} thread{}", processor_name(), threads, threads == 1 ? "" : "s");
  }

  void set_geometry(std::shared_ptr<const Geometry> geometry) override {
    if (geometry == geometry_) return;
    std::optional<EmbreeScene> last = std::exchange(tree_, std::nullopt);
    baked_ = false;
    runs_.clear();
    geometry_ = std::move(geometry);
    for_each_array([](auto& array, auto& view) { view = HostMemory::view(array); }, *geometry_,
                   scene_.geometry);
    scene_.geometry.flat_triangles = geometry_->flat_triangles();
    if (method_ == CpuMethod::fastest) raster_choice_ = RasterChoice(*geometry_);
    if (last && last->refit(*geometry_)) tree_ = std::move(last);
  }

  void set_look(std::shared_ptr<const Look> look) override {
    if (look == look_) return;
    const std::shared_ptr<const Look> old = std::move(look_);
    if (!old || old->textures != look->textures) lay_out_textures(look->textures);
    scene_.part_materials = HostMemory::view(look->part_materials);
    scene_.materials = HostMemory::view(look->materials);
    scene_.lights = HostMemory::view(look->lights);
    scene_.environment = {look->environment, HostMemory::view(look->panorama->levels),
                          HostMemory::view(look->panorama->texels),
                          HostMemory::view(look->panorama->cdf)};
    out_of_layers_ = {0};
    scene_.out_of_layers = HostMemory::view(out_of_layers_);
    scene_.transport = look->transport;
    scene_.emitters = HostMemory::view(look->emitters);
    scene_.emitter_cdf = HostMemory::view(look->emitter_cdf);
    scene_.surfels = {*look->surfels, HostMemory::view(look->surfels->cells),
                      HostMemory::view(look->surfels->sites)};
    baked_ = false;
    scene_.occlusion = look->occlusion;
    look_ = std::move(look);
  }

  void build() override { tree_.emplace(*geometry_); }

  void draw(std::span<const Camera> cameras, const ImageSettings& image, PassSet passes,
            const DrawObserver& observer) override {
    if (!tree_) build();
    set_image(scene_, *look_, image);
    if (!baked_ && passes.has(picture_pass)) bake(observer);
    const std::size_t pixels = cameras.size() * image.width * image.height;
    for (const PassRow& row : pass_table) {
      images_of(row.value).resize(passes.has(row.value) ? pixels * row.pixel_bytes() / 4 : 0);
      targets_.words[static_cast<int>(row.value)] = HostMemory::view(images_of(row.value));
    }
    shaders_.reset();
    if (look_->shaders) shaders_.emplace(scene_, *geometry_, *look_, cameras);
    const std::vector<CameraPass> camera_passes = camera_passes_of(scene_, targets_);
    if (runs_.empty() && lists_any(cameras, camera_passes))
      runs_ = split_into_runs(scene_.geometry);
    const Features features = features_of(*geometry_, *look_, image);
    StepCounter counter{observer, DrawProgress::Stage::drawing,
                        cameras.size() * camera_passes.size() * band_count()};
    // A view's bins take memory for each primitive, so a large scene has one view in hand.
    const bool is_large = scene_.geometry.primitive_count() > 1 << 18;
    in_parallel(cameras.size(), is_large ? cameras.size() : 1, [&](std::size_t view) {
      for (const CameraPass& camera_pass : camera_passes)
        draw_view(cameras[view], view, camera_pass, features, counter);
    });
    if (shaders_) shaders_->require_ended();
  }

  bool ran_out_of_layers() override { return out_of_layers_[0] != 0; }

  void finish() override {}

  std::span<const std::byte> pixels(Pass pass) override {
    return std::as_bytes(std::span(images_of(pass)));
  }

  std::span<const std::string_view> png_files(Pass pass, const PngSource& source,
                                              std::string_view head) override {
    const ImageSettings& image = scene_.image;
    const Pieces pieces{HostMemory::view(images_of(pass)), source, image.width, image.height};
    if (!fits_one_chunk(pieces)) return {};
    files_.resize(pieces.pixels.size() / image.width / image.height);
    in_parallel(files_.size(), 1, [&](std::size_t i) { files_[i] = write_png(pieces, i, head); });
    file_views_.assign(files_.begin(), files_.end());
    return file_views_;
  }

  std::shared_ptr<ImageMemory> allocate_images(std::size_t bytes) override {
    return std::make_shared<HostImages>(bytes);
  }

  void keep(Pass pass, ImageMemory& memory, std::size_t offset) override {
    std::ranges::copy(pixels(pass), static_cast<std::byte*>(memory.data()) + offset);
  }

 private:
  std::vector<std::uint32_t>& images_of(Pass pass) { return images_[static_cast<int>(pass)]; }

  void bake(const DrawObserver& observer) {
    surfels_.resize(scene_.surfels.sites.size());
    scene_.surfels.surfels = HostMemory::view(surfels_);
    constexpr std::size_t run = 64;
    StepCounter counter{observer, DrawProgress::Stage::baking, (surfels_.size() + run - 1) / run};
    in_parallel(counter.steps, 1, [&](std::size_t i) {
      counter.begin_one();
      const std::span rest = std::span(surfels_).subspan(i * run);
      solve_surfels(scene_, *tree_, rest.first(std::min(run, rest.size())), i * run);
    });
    for (int round = 0; round < pooling_rounds; ++round) {
      in_parallel(surfels_.size(), run,
                  [&](std::size_t i) { pool_surfel(scene_, *tree_, round, surfels_[i]); });
    }
    baked_ = true;
  }

  std::size_t band_count() const { return (scene_.image.height + band_height - 1) / band_height; }

  bool lists_any(std::span<const Camera> cameras, std::span<const CameraPass> camera_passes) const {
    return std::ranges::any_of(cameras, [&](const Camera& camera) {
      return std::ranges::any_of(camera_passes, [&](const CameraPass& camera_pass) {
        return raster_choice_.buffer_for(*look_, camera, camera_pass.pattern.count()).key_count() >
               0;
      });
    });
  }

  void draw_view(const Camera& camera, std::size_t view, const CameraPass& camera_pass,
                 Features features, StepCounter& counter) {
    const VisibilityBuffer whole =
        raster_choice_.buffer_for(*look_, camera, camera_pass.pattern.count());
    const bool staged = method_ == CpuMethod::fastest && suits_stages(*look_, scene_);
    ViewBins* bins = whole.key_count() > 0 ? &bins_.local() : nullptr;
    if (bins != nullptr) bins->fill(scene_, runs_, camera, camera_pass.pattern, whole);
    in_parallel(band_count(), 1, [&](std::size_t number) {
      counter.begin_one();
      const int top = static_cast<int>(number) * band_height;
      const int bottom = std::min(top + band_height, scene_.image.height);
      Band band{scene_, *tree_, camera, camera_pass.pattern, targets_, view, top, bottom};
      clear(band, camera_pass);
      if (bottom <= camera.first.y || top >= camera.last.y) return;
      if (shaders_) return shaders_->draw(band, camera_pass);
      if (bins != nullptr) band.visibility = bins->list(top);
      with_variant(features, [&]<Features variant>() {
        if (camera_pass.picture) staged ? draw_staged(band, features) : draw_picture<variant>(band);
        if (camera_pass.blended) draw_blended<without_light(variant)>(band);
        if (camera_pass.centres) draw_centres<without_light(variant)>(band);
      });
    });
  }

  void clear(const Band& band, const CameraPass& camera_pass) {
    for (const PassRow& row : pass_table) {
      if (!targets_.has(row.value) || !camera_pass.serves(row.sampling)) continue;
      const Rgba8 empty = row.sampling == Sampling::lit ? scene_.empty_pixel : Rgba8{};
      const auto start = [&](int y) {
        return images_of(row.value).data() + band.pixel(0, y) * row.pixel_bytes() / 4;
      };
      std::fill(start(band.top), start(band.bottom), std::bit_cast<std::uint32_t>(empty));
    }
  }

  void lay_out_textures(const Vector<TextureImage>& images) {
    layout_ = TextureLayout(images);
    scene_.textures = HostMemory::lay_out(
        images, layout_, texels_, [](std::size_t rows, auto make) { in_parallel(rows, 16, make); });
  }

  CpuMethod method_;
  std::shared_ptr<const Geometry> geometry_;
  std::optional<EmbreeScene> tree_;
  RasterChoice raster_choice_;
  std::vector<PrimitiveRun> runs_;
  tbb::enumerable_thread_specific<ViewBins> bins_;
  std::shared_ptr<const Look> look_;
  TextureLayout layout_;
  std::vector<Rgba8> texels_;
  SceneView scene_;
  std::optional<CpuShaders> shaders_;
  std::vector<Surfel> surfels_;
  bool baked_ = false;
  std::vector<std::uint32_t> out_of_layers_{0};
  std::array<std::vector<std::uint32_t>, pass_count> images_;
  PassImages targets_;
  std::vector<std::string> files_;
  std::vector<std::string_view> file_views_;
};

}  // namespace

std::unique_ptr<Renderer> make_cpu_renderer(CpuMethod method) {
  return std::make_unique<CpuRenderer>(method);
}

}  // namespace shadecast
