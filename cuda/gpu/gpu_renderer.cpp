#include "kernel/scene/renderer.h"

#include <algorithm>
#include <array>

#include "gpu/bvh/builder.h"
#include "gpu/device/gpus.h"
#include "gpu/draw.h"
#include "gpu/encode/png_encoder.h"
#include "gpu/image_pool.h"
#include "gpu/mipmaps.h"
#include "gpu/shader_pass.h"
#include "kernel/scene/raster_choice.h"
#include "kernel/scene/topology.h"

namespace shadecast {
namespace {

/// What a renderer takes besides its scene, if the GPU has twice that free. No result depends on
/// it.
constexpr std::size_t full_budget = std::size_t{512} << 20, min_budget = std::size_t{16} << 20;

class CudaRenderer final : public Renderer {
 public:
  explicit CudaRenderer(int device)
      : stream_(device),
        kept_(device),
        budget_(std::clamp(free_gpu_memory(device) / 2, min_budget, full_budget)) {}
  // Makes this GPU current too, or freeing pinned memory might start up another.
  ~CudaRenderer() override { stream_.drain(); }

  bool on_gpu() const override { return true; }
  std::string hardware() const override { return stream_.device_name(); }

  void set_geometry(std::shared_ptr<const Geometry> geometry) override {
    if (geometry == geometry_) return;
    const NvtxRange range("upload geometry");
    geometry_.reset();
    built_ = baked_ = false;
    stream_.hold(geometry);
    for_each_array(
        [&](auto& host, auto& device, auto& view) { view = device.upload(stream_, host); },
        *geometry, geometry_buffers_, job_.scene.geometry);
    job_.scene.geometry.flat_triangles = geometry->flat_triangles();
    raster_choice_ = RasterChoice(*geometry);
    geometry_ = std::move(geometry);
  }

  void set_look(std::shared_ptr<const Look> look) override {
    if (look == look_) return;
    const NvtxRange range("upload materials");
    const std::shared_ptr<const Look> old = std::move(look_);
    SceneView& scene = job_.scene;
    stream_.hold(look);
    if (!old || old->textures != look->textures) upload_textures(look->textures);
    scene.part_materials = part_materials_.upload(stream_, look->part_materials);
    scene.materials = materials_.upload(stream_, look->materials);
    scene.lights = lights_.upload(stream_, look->lights);
    if (!old || old->panorama != look->panorama) {
      scene.environment.levels = panorama_levels_.upload(stream_, look->panorama->levels);
      scene.environment.texels = panorama_texels_.upload(stream_, look->panorama->texels);
      scene.environment.cdf = panorama_cdf_.upload(stream_, look->panorama->cdf);
    }
    if (!old || old->surfels != look->surfels) {
      scene.surfels = {*look->surfels, surfel_cells_.upload(stream_, look->surfels->cells),
                       surfel_sites_.upload(stream_, look->surfels->sites)};
    }
    scene.emitters = emitters_.upload(stream_, look->emitters);
    scene.emitter_cdf = emitter_cdf_.upload(stream_, look->emitter_cdf);
    scene.out_of_layers = out_of_layers_.zeros(stream_, has_layers(*look) ? 1 : 0);
    scene.transport = look->transport;
    baked_ = false;
    static_cast<Environment&>(scene.environment) = look->environment;
    scene.occlusion = look->occlusion;
    look_ = std::move(look);
  }

  void build() override {
    topology_ = {};  // A build that fails leaves no tree.
    job_.bvh =
        builder_.build(stream_, job_.scene.geometry, geometry_->bounds, raster_choice_.mean_size());
    topology_ = Topology(*geometry_);
    built_ = true;
  }

  void draw(std::span<const Camera> cameras, const ImageSettings& image, PassSet passes,
            const DrawObserver&) override {
    const NvtxRange range("draw");
    job_.cameras = cameras_.upload_own(stream_, {cameras.begin(), cameras.end()});
    if (!built_) topology_.suits(*geometry_) ? refit() : build();
    set_image(job_.scene, *look_, image);
    job_.features = features_of(*geometry_, *look_, image);
    // Half is for a wavefront and a quarter for visibility buffers, which a fused kernel has both
    // of. Under `baked`, the glossy filter takes an eighth from the wavefront's.
    const std::size_t waiting_bytes =
        look_->transport.integrator == Integrator::baked ? budget_ / 8 : 0;
    wave_memory_.budget = budget_ / 2 - waiting_bytes;
    const std::size_t raster_bytes = budget_ / 4 * (has(direct_features, job_.features) ? 3 : 1);
    if (!baked_ && passes.find(Storage::picture) != nullptr) {
      const View<Surfel> surfels = surfels_.resize(stream_, job_.scene.surfels.sites.size());
      job_.scene.surfels.surfels = surfels;
      const View<GroundLight> ground = ground_.resize(stream_, look_->ground_grid.texel_count());
      job_.scene.ground_map = {look_->ground_grid, ground};
      bake(stream_, job_, wave_memory_, surfels, ground);
      baked_ = true;
    }
    const std::size_t pixels = cameras.size() * image.width * image.height;
    PassImages images;
    for (const PassRow& row : pass_table) {
      images.words[static_cast<int>(row.value)] = images_of(row.value).resize(
          stream_, passes.has(row.value) ? pixels * row.pixel_bytes() / 4 : 0);
    }
    if (look_->shaders) {
      shader_pass_.draw(stream_, geometry_, look_, cameras, job_, wave_memory_, images);
    } else {
      drawer_.draw(stream_, job_, *look_, cameras, raster_choice_, raster_bytes, waiting_bytes,
                   wave_memory_, images);
    }
  }

  // An eighth of the budget, and as much again for their PNG files.
  std::size_t image_budget() const override { return budget_ / 8; }

  bool ran_out_of_layers() override {
    const View<std::uint32_t> flag = out_of_layers_.view();
    return !flag.empty() && pinned_.download(stream_, flag)[0] != 0;
  }

  void finish() override { stream_.synchronize(); }

  std::span<const std::byte> pixels(Pass pass) override {
    const NvtxRange range("copy back");
    return std::as_bytes(pinned_.download(stream_, images_of(pass).view()));
  }

  std::span<const std::string_view> png_files(Pass pass, const PngSource& source,
                                              std::string_view head) override {
    const ImageSettings& image = job_.scene.image;
    return encoder_.encode(stream_, {images_of(pass).view(), source, image.width, image.height},
                           head);
  }

  std::shared_ptr<ImageMemory> allocate_images(std::size_t bytes) override {
    return kept_.allocate(bytes);
  }

  void keep(Pass pass, ImageMemory& memory, std::size_t offset) override {
    const NvtxRange range("keep");
    kept_.fill(memory, offset, stream_, images_of(pass).view());
  }

  void release_images() override {
    stream_.synchronize();
    kept_.release_spares();
    images_ = {};
    drawer_ = {};
    wave_memory_ = {};
    budget_ = std::max(budget_ / 2, min_budget);
    shader_pass_ = {};
    encoder_ = {};
  }

 private:
  DeviceBuffer<std::uint32_t>& images_of(Pass pass) { return images_[static_cast<int>(pass)]; }

  void refit() {
    job_.bvh = builder_.refit(stream_, job_.scene.geometry);
    built_ = true;
  }

  void upload_textures(const Vector<TextureImage>& images) {
    const TextureLayout layout(images);
    const View<Rgba8> texels = texels_.resize(stream_, layout.texel_count);
    job_.scene.textures = {textures_.upload_own(stream_, layout.textures),
                           levels_.upload_own(stream_, layout.levels), texels,
                           srgb_table_.upload_own(stream_, layout.srgb_table)};
    for (std::size_t i = 0; i < images.size(); ++i) {
      const TextureLevel& base = layout.levels[layout.textures[i].first_level];
      stream_.copy_to_device(texels.data() + base.first_texel, images[i].texels->data(),
                             images[i].texels->size() * sizeof(Rgba8));
    }
    make_mipmaps(stream_, layout, mipmap_steps_, job_.scene.textures, texels);
  }

  Stream stream_;  // First, so that it outlives the buffers.

  std::shared_ptr<const Geometry> geometry_;
  GeometryArrays<DeviceBuffer> geometry_buffers_;
  RasterChoice raster_choice_;
  BvhBuilder builder_;
  Topology topology_;
  bool built_ = false;

  std::shared_ptr<const Look> look_;
  DeviceBuffer<std::uint32_t> part_materials_;
  DeviceBuffer<Material> materials_;
  DeviceBuffer<Light> lights_;
  DeviceBuffer<Texture> textures_;
  DeviceBuffer<TextureLevel> levels_;
  DeviceBuffer<Rgba8> texels_;
  DeviceBuffer<float> srgb_table_;
  DeviceBuffer<MipmapStep> mipmap_steps_;
  DeviceBuffer<TextureLevel> panorama_levels_;
  DeviceBuffer<glm::vec3> panorama_texels_;
  DeviceBuffer<float> panorama_cdf_;
  DeviceBuffer<Emitter> emitters_;
  DeviceBuffer<float> emitter_cdf_;
  DeviceBuffer<SurfelCell> surfel_cells_;
  DeviceBuffer<SurfelSite> surfel_sites_;
  DeviceBuffer<Surfel> surfels_;
  DeviceBuffer<GroundLight> ground_;
  bool baked_ = false;
  DeviceBuffer<std::uint32_t> out_of_layers_;

  DrawJob job_;
  DeviceBuffer<Camera> cameras_;
  std::array<DeviceBuffer<std::uint32_t>, pass_count> images_;
  PassDrawer drawer_;
  WaveMemory wave_memory_;
  ShaderPass shader_pass_;
  PngEncoder encoder_;
  PinnedBuffer pinned_;
  ImagePool kept_;
  std::size_t budget_;
};

}  // namespace

std::unique_ptr<Renderer> make_cuda_renderer(int device) {
  return std::make_unique<CudaRenderer>(device);
}

}  // namespace shadecast
