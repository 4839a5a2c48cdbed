#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernel/film/pass_set.h"
#include "kernel/film/png_source.h"
#include "kernel/scene/scene_data.h"

namespace shadecast {

/// Memory for drawn images that does not depend on a renderer. No work is queued on it between
/// calls, so any stream may read it. Several threads may read it at once.
class ImageMemory {
 public:
  virtual ~ImageMemory() = default;

  /// Lends the memory out: whoever gets it may have work queued on it when it is dropped.
  virtual void* data() const = 0;
  virtual void copy_to_host(std::size_t offset, std::span<std::byte> host) const = 0;
  /// A copy on the same processor.
  virtual std::shared_ptr<ImageMemory> clone() const = 0;
};

/// How far a long drawing has come.
struct DrawProgress {
  enum class Stage : std::uint8_t { baking, drawing };

  Stage stage;
  double share;

  const char* stage_name() const { return stage == Stage::baking ? "baking" : "drawing"; }
};

/// It is called often, from any of the threads that work. What it throws ends the drawing, and
/// leaves the renderer usable.
using DrawObserver = std::function<void(DrawProgress)>;

/// Draws one scene from many cameras. Calls may return before their work is done.
///
/// One thread at a time may use a renderer. Each has its own stream and keeps its buffers from
/// scene to scene, so several on one GPU overlap their work and soon stop allocating.
class Renderer {
 public:
  virtual ~Renderer() = default;

  virtual bool on_gpu() const = 0;
  /// The processor's name, for messages and benchmarks.
  virtual std::string hardware() const = 0;

  // Each of these two does nothing if it is given what it already has.
  virtual void set_geometry(std::shared_ptr<const Geometry> geometry) = 0;
  virtual void set_look(std::shared_ptr<const Look> look) = 0;

  /// Builds the BVH afresh. `draw` does so itself after new geometry.
  virtual void build() = 0;

  /// Replaces the renderer's images by one for each camera and pass. The first picture of a `baked`
  /// look solves its light. A renderer that only queues its work tells `observer` nothing.
  virtual void draw(std::span<const Camera> cameras, const ImageSettings& image, PassSet passes,
                    const DrawObserver& observer) = 0;

  /// How many bytes of images one `draw` should make at most. A CPU gains nothing from many, and a
  /// few stay in its cache for the encoder.
  virtual std::size_t image_budget() const { return std::size_t{16} << 20; }

  /// Whether a ray has given up after `max_layers` surfaces, since the last `set_look`.
  virtual bool ran_out_of_layers() = 0;

  /// Waits until all work is done.
  virtual void finish() = 0;

  /// A drawn pass in host memory: views, rows, columns. Valid until the next call on this renderer.
  virtual std::span<const std::byte> pixels(Pass pass) = 0;

  /// A drawn pass as one PNG file for each view, each starting with `head`. Valid until the next
  /// call on this renderer. Empty if it has no encoder of its own.
  virtual std::span<const std::string_view> png_files(Pass, const PngSource&, std::string_view) {
    return {};
  }

  /// Memory on this renderer's processor, which may outlive it.
  virtual std::shared_ptr<ImageMemory> allocate_images(std::size_t bytes) = 0;

  /// Copies a drawn pass into memory from `allocate_images`, and waits for the copy.
  virtual void keep(Pass pass, ImageMemory& memory, std::size_t offset) = 0;

  /// Frees the images and all working memory, and takes less from then on.
  virtual void release_images() {}
};

/// `device` indexes the list of `survey_gpus`.
std::unique_ptr<Renderer> make_cuda_renderer(int device);

}  // namespace shadecast
