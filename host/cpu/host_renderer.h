#pragma once

#include <array>
#include <atomic>
#include <optional>

#include "cpu/cpu_shaders.h"
#include "cpu/embree_scene.h"
#include "kernel/scene/renderer.h"
#include "kernel/wavefront/queue.h"

namespace shadecast {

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

/// What the CPU back end and the reference share: the scene and the images in host memory, and
/// Embree's tree. They differ in how they bake and draw.
class HostRenderer : public Renderer {
 public:
  bool on_gpu() const final { return false; }
  std::string hardware() const final;

  void set_geometry(std::shared_ptr<const Geometry> geometry) override;
  void set_look(std::shared_ptr<const Look> look) final;
  void build() final { tree_.emplace(*geometry_); }
  void draw(std::span<const Camera> cameras, const ImageSettings& image, PassSet passes,
            const DrawObserver& observer) final;

  bool ran_out_of_layers() final { return out_of_layers_[0] != 0; }
  void finish() final {}
  std::span<const std::byte> pixels(Pass pass) final;
  std::span<const std::string_view> png_files(Pass pass, const PngSource& source,
                                              std::string_view head) final;
  std::shared_ptr<ImageMemory> allocate_images(std::size_t bytes) final;
  void keep(Pass pass, ImageMemory& memory, std::size_t offset) final;

 protected:
  /// Fills the scene's own arrays. It may leave the surfels to be baked on demand.
  virtual void bake(View<Surfel> surfels, View<GroundLight> ground,
                    const DrawObserver& observer) = 0;
  /// Fills every pixel of `images`, for each of the frame's cameras.
  virtual void draw_views(const PassImages& images, const DrawObserver& observer) = 0;

  const Frame& frame() const { return frame_; }
  const SceneView& scene() const { return frame_.scene; }
  const Geometry* geometry() const { return geometry_.get(); }
  const Look& look() const { return *look_; }
  const EmbreeScene& tree() const { return *tree_; }
  /// Null unless the look has users' shaders.
  const CpuShaders* shaders() const { return shaders_ ? &*shaders_ : nullptr; }

 private:
  std::vector<std::uint32_t>& images_of(Pass pass) { return images_[static_cast<int>(pass)]; }

  std::shared_ptr<const Geometry> geometry_;
  std::optional<EmbreeScene> tree_;
  std::shared_ptr<const Look> look_;
  TextureLayout layout_;
  std::vector<Rgba8> texels_;
  Frame frame_;
  std::optional<CpuShaders> shaders_;
  std::vector<Surfel> surfels_;
  std::vector<GroundLight> ground_;
  bool baked_ = false;
  std::vector<std::uint32_t> out_of_layers_{0};
  std::array<std::vector<std::uint32_t>, pass_count> images_;
  std::vector<std::string> files_;
  std::vector<std::string_view> file_views_;
};

}  // namespace shadecast
