#include "reference/cpu_renderer.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <fstream>
#include <optional>

#include "integrator/walk.h"
#include "io/error.h"
#include "reference/cpu_shaders.h"
#include "reference/embree_scene.h"
#include "reference/host_images.h"
#include "reference/host_memory.h"
#include "scene/variants.h"

namespace shadecast {
namespace {

/// Isolated, so that a thread which waits here does not take up another scene's long task.
template <class Body>
void in_parallel(std::size_t count, std::size_t grain, const Body& body) {
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain), [&](const auto& range) {
      for (std::size_t i = range.begin(); i < range.end(); ++i) body(i);
    });
  });
}

/// The same, telling `observer` how many are done.
template <class Body>
void in_parallel(std::size_t count, DrawProgress::Stage stage, const DrawObserver& observer,
                 const Body& body) {
  std::atomic<std::size_t> done = 0;
  in_parallel(count, 1, [&](std::size_t i) {
    if (observer) observer({stage, static_cast<double>(done++) / count});
    body(i);
  });
}

/// The pixels whose rays are traced together.
constexpr int block_width = 4, block_height = 2, block_pixels = block_width * block_height;
static_assert(block_pixels == EmbreeScene::packet_size);

/// Traces one view's camera rays in packets, for one row of blocks, and calls
/// `visit(tracer, x, y)` for each pixel that may show more than the background.
template <class Visit>
void trace_band(const EmbreeScene& tree, const Camera& camera, const ImageSettings& image, int top,
                bool has_ground, const Visit& visit) {
  if (top + block_height <= camera.first.y || top >= camera.last.y) return;
  const int samples = image.samples;
  thread_local std::vector<Ray> ray_storage;
  thread_local std::vector<Hit> hit_storage;
  ray_storage.resize(block_pixels * samples);
  hit_storage.resize(block_pixels * samples);
  Ray* rays = ray_storage.data();
  Hit* hits = hit_storage.data();
  // Blocks start at fixed columns, so that a pixel's packet is the same in every job.
  for (int left = camera.first.x / block_width * block_width; left < camera.last.x;
       left += block_width) {
    for (int sample = 0; sample < samples; ++sample) {
      const glm::vec2 offset = sample_offset(sample, samples, image.lattice_step);
      for (int i = 0; i < block_pixels; ++i) {
        rays[i * samples + sample] =
            camera.ray_through(glm::vec2(left + i % block_width, top + i / block_width) + offset);
      }
    }
    for (int i = 0; i < block_pixels * samples; i += EmbreeScene::packet_size) {
      tree.nearest(rays + i, hits + i);
    }
    for (int i = 0; i < block_pixels; ++i) {
      const int x = left + i % block_width, y = top + i / block_width;
      const Hit* own = hits + i * samples;
      const bool empty = std::none_of(own, own + samples, [](const Hit& hit) { return bool(hit); });
      if ((!empty || has_ground) && camera.may_see(x, y)) visit(EmbreeTracer{tree, own}, x, y);
    }
  }
}

/// Inlining all of the leanest variant keeps its vectors in registers. The others are too large.
template <Pass pass>
[[gnu::flatten]] Rgba8 lean_pixel(const SceneView& scene, const EmbreeTracer& tracer,
                                  const Camera& camera, int x, int y) {
  return sampled_pixel<variants[0], pass>(scene, tracer, camera, x, y);
}

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "CPU";
}

class CpuRenderer final : public Renderer {
 public:
  bool on_gpu() const override { return false; }
  std::string hardware() const override {
    const int threads = tbb::this_task_arena::max_concurrency();
    return fmt::format("{}, {} thread{}", processor_name(), threads, threads == 1 ? "" : "s");
  }

  void set_geometry(std::shared_ptr<const Geometry> geometry) override {
    if (geometry == geometry_) return;
    tree_.reset();
    baked_ = false;
    geometry_ = std::move(geometry);
    for_each_array([](auto& array, auto& view) { view = HostMemory::view(array); }, *geometry_,
                   scene_.geometry);
    scene_.geometry.flat_triangles = geometry_->flat_triangles();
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
                          HostMemory::view(look->panorama->shares)};
    out_of_layers_ = {0};
    scene_.out_of_layers = HostMemory::view(out_of_layers_);
    scene_.transport = look->transport;
    scene_.emitters = HostMemory::view(look->emitters);
    scene_.emitter_shares = HostMemory::view(look->emitter_shares);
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
    scene_.image = image;
    if (!baked_ && passes.has(picture_pass)) bake(observer);
    const std::size_t pixels = cameras.size() * image.width * image.height;
    for (const PassRow& row : pass_table) {
      images_of(row.value).resize(passes.has(row.value) ? pixels * row.pixel_bytes() / 4 : 0);
      targets_.words[static_cast<int>(row.value)] = HostMemory::view(images_of(row.value));
    }
    shaders_.reset();
    if (look_->shaders) shaders_.emplace(scene_, *geometry_, *look_, cameras);
    const std::size_t bands = (image.height + block_height - 1) / block_height;
    with_variant(features_of(*geometry_, *look_, image), [&]<Features features>() {
      in_parallel(cameras.size() * bands, DrawProgress::Stage::drawing, observer,
                  [&](std::size_t i) {
                    draw_band<features>(cameras[i / bands], i / bands,
                                        static_cast<int>(i % bands) * block_height);
                  });
    });
    if (shaders_) shaders_->require_ended();
  }

  bool ran_out_of_layers() override { return out_of_layers_[0] != 0; }

  void finish() override {}

  std::span<const std::byte> pixels(Pass pass) override {
    return std::as_bytes(std::span(images_of(pass)));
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
    const EmbreeTracer tracer{*tree_};
    constexpr std::size_t run = 64;
    in_parallel((surfels_.size() + run - 1) / run, DrawProgress::Stage::baking, observer,
                [&](std::size_t number) {
                  for (std::size_t i = number * run;
                       i < std::min((number + 1) * run, surfels_.size()); ++i) {
                    surfels_[i] = solve_surfel<traced_features>(scene_, tracer, i);
                  }
                });
    for (int round = 0; round < pooling_rounds; ++round) {
      in_parallel(surfels_.size(), run, [&](std::size_t i) {
        pool_bounce<traced_features>(scene_, tracer, round, surfels_[i]);
      });
    }
    baked_ = true;
  }

  template <Features features>
  void draw_band(const Camera& camera, std::size_t view, int top) {
    const ImageSettings& image = scene_.image;
    const auto pixel = [&](int x, int y) { return (view * image.height + y) * image.width + x; };
    const std::size_t band_pixels = std::min(block_height, image.height - top) * image.width;
    bool sampled = false;
    for (const PassRow& row : pass_table) {
      if (!targets_.has(row.value)) continue;
      sampled |= row.sampling != Sampling::centre;
      const Rgba8 empty = FilmPixel<0>(image, row.sampling == Sampling::lit).develop();
      const std::size_t words = row.pixel_bytes() / 4;
      std::fill_n(&images_of(row.value)[pixel(0, top) * words], band_pixels * words,
                  std::bit_cast<std::uint32_t>(empty));
    }
    const auto draw_sampled = [&](const EmbreeTracer& tracer, int x, int y) {
      for_each_pass([&]<Pass pass>(PassTag<pass>) {
        if constexpr (sampling_of<pass> != Sampling::centre) {
          if (!targets_.has(pass)) return;
          if (shaders_) {
            shaders_->draw(tracer, view, {sampling_of<pass>, pass}, x, y, targets_, pixel(x, y));
          } else if constexpr (features == variants[0]) {
            targets_.store(pass, pixel(x, y), lean_pixel<pass>(scene_, tracer, camera, x, y));
          } else {
            constexpr Features used =
                sampling_of<pass> == Sampling::lit ? features : without_light(features);
            targets_.store(pass, pixel(x, y),
                           sampled_pixel<used, pass>(scene_, tracer, camera, x, y));
          }
        }
      });
    };
    if (sampled) {
      trace_band(*tree_, camera, image, top, scene_.occlusion.ground_opacity > 0.0f, draw_sampled);
    }
    const auto draw_centre = [&](const EmbreeTracer& tracer, int x, int y) {
      if (shaders_)
        return shaders_->draw(tracer, view, {Sampling::centre}, x, y, targets_, pixel(x, y));
      targets_.store_centre(pixel(x, y),
                            centre_hit<without_light(features)>(scene_, tracer, camera, x, y));
    };
    if (targets_.has(Sampling::centre)) {
      trace_band(*tree_, camera, {.samples = 1, .lattice_step = 1}, top, false, draw_centre);
    }
  }

  void lay_out_textures(const Vector<TextureImage>& images) {
    layout_ = TextureLayout(images);
    texels_.resize(layout_.texel_count);
    scene_.textures = {HostMemory::view(layout_.textures), HostMemory::view(layout_.levels),
                       HostMemory::view(texels_), HostMemory::view(layout_.srgb_table)};
    for (std::size_t i = 0; i < images.size(); ++i) {
      const TextureLevel& base = layout_.levels[layout_.textures[i].first_level];
      std::ranges::copy(*images[i].texels, texels_.data() + base.first_texel);
    }
    layout_.shrink_all(
        scene_.textures, HostMemory::view(texels_),
        [](std::size_t count, const ShrinkTexel& shrink) { in_parallel(count, 4096, shrink); });
  }

  std::shared_ptr<const Geometry> geometry_;
  std::optional<EmbreeScene> tree_;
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
};

}  // namespace

std::unique_ptr<Renderer> make_cpu_renderer() { return std::make_unique<CpuRenderer>(); }

}  // namespace shadecast
