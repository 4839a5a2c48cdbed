#include "cpu/host_renderer.h"

#include <algorithm>
#include <fstream>
#include <utility>

#include "cpu/host_images.h"
#include "cpu/parallel.h"
#include "cpu/png_writer.h"
#include "io/error.h"
#include "kernel/scene/host_memory.h"

namespace shadecast {
namespace {

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "CPU";
}

}  // namespace

std::string HostRenderer::hardware() const {
  const int threads = tbb::this_task_arena::max_concurrency();
  return fmt::format("{}, {} thread{}", processor_name(), threads, threads == 1 ? "" : "s");
}

void HostRenderer::set_geometry(std::shared_ptr<const Geometry> geometry) {
  if (geometry == geometry_) return;
  std::optional<EmbreeScene> last = std::exchange(tree_, std::nullopt);
  baked_ = false;
  geometry_ = std::move(geometry);
  for_each_array([](auto& array, auto& view) { view = HostMemory::view(array); }, *geometry_,
                 frame_.scene.geometry);
  frame_.scene.geometry.flat_triangles = geometry_->flat_triangles();
  if (last && last->refit(*geometry_)) tree_ = std::move(last);
}

void HostRenderer::set_look(std::shared_ptr<const Look> look) {
  if (look == look_) return;
  const std::shared_ptr<const Look> old = std::move(look_);
  SceneView& scene = frame_.scene;
  if (!old || old->textures != look->textures) {
    layout_ = TextureLayout(look->textures);
    scene.textures =
        HostMemory::lay_out(look->textures, layout_, texels_,
                            [](std::size_t rows, auto make) { in_parallel(rows, 16, make); });
  }
  scene.part_materials = HostMemory::view(look->part_materials);
  scene.materials = HostMemory::view(look->materials);
  scene.lights = HostMemory::view(look->lights);
  scene.environment = {look->environment, HostMemory::view(look->panorama->levels),
                       HostMemory::view(look->panorama->texels),
                       HostMemory::view(look->panorama->cdf)};
  out_of_layers_ = {0};
  scene.out_of_layers = HostMemory::view(out_of_layers_);
  scene.transport = look->transport;
  scene.emitters = HostMemory::view(look->emitters);
  scene.emitter_cdf = HostMemory::view(look->emitter_cdf);
  scene.surfels = {*look->surfels, HostMemory::view(look->surfels->cells),
                   HostMemory::view(look->surfels->sites)};
  scene.occlusion = look->occlusion;
  baked_ = false;
  look_ = std::move(look);
}

void HostRenderer::draw(std::span<const Camera> cameras, const ImageSettings& image, PassSet passes,
                        const DrawObserver& observer) {
  if (!tree_) build();
  SceneView& scene = frame_.scene;
  set_image(scene, *look_, image);
  frame_.cameras = HostMemory::view(cameras);
  frame_.features = features_of(*geometry_, *look_, image);
  if (!baked_ && passes.find(Storage::picture) != nullptr) {
    surfels_.resize(scene.surfels.sites.size());
    scene.surfels.surfels = HostMemory::view(surfels_);
    ground_.resize(look_->ground_grid.texel_count());
    scene.ground_map = {look_->ground_grid, HostMemory::view(ground_)};
    bake(HostMemory::view(surfels_), HostMemory::view(ground_), observer);
    baked_ = true;
  }
  const std::size_t pixels = cameras.size() * image.width * image.height;
  PassImages images;
  for (const PassRow& row : pass_table) {
    images_of(row.value).resize(passes.has(row.value) ? pixels * row.pixel_bytes() / 4 : 0);
    images.words[static_cast<int>(row.value)] = HostMemory::view(images_of(row.value));
  }
  if (look_->shaders) {
    shaders_.emplace(scene, *geometry_, *look_, cameras);
  } else {
    shaders_.reset();
  }
  draw_views(images, observer);
  if (shaders_) shaders_->require_ended();
}

std::span<const std::byte> HostRenderer::pixels(Pass pass) {
  return std::as_bytes(std::span(images_of(pass)));
}

std::span<const std::string_view> HostRenderer::png_files(Pass pass, const PngSource& source,
                                                          std::string_view head) {
  const ImageSettings& image = frame_.scene.image;
  const Pieces pieces{HostMemory::view(images_of(pass)), source, image.width, image.height};
  if (!fits_one_chunk(pieces)) return {};
  files_.resize(pieces.pixels.size() / image.width / image.height);
  in_parallel(files_.size(), 1, [&](std::size_t i) { files_[i] = write_png(pieces, i, head); });
  file_views_.assign(files_.begin(), files_.end());
  return file_views_;
}

std::shared_ptr<ImageMemory> HostRenderer::allocate_images(std::size_t bytes) {
  return std::make_shared<HostImages>(bytes);
}

void HostRenderer::keep(Pass pass, ImageMemory& memory, std::size_t offset) {
  std::ranges::copy(pixels(pass), static_cast<std::byte*>(memory.data()) + offset);
}

}  // namespace shadecast
