#pragma once

#include "gpu/runtime/stream.h"
#include "kernel/scene/renderer.h"

namespace shadecast {

/// Device memory for images that are handed to other libraries. Each block may outlive the pool.
/// One that is dropped sooner serves a later request, so a training loop soon stops allocating.
class ImagePool {
 public:
  explicit ImagePool(int device) : device_(device) {}
  ImagePool(const ImagePool&) = delete;
  ImagePool& operator=(const ImagePool&) = delete;
  ~ImagePool();

  std::shared_ptr<ImageMemory> allocate(std::size_t bytes);

  /// Copies `images`, which belong to `owner`, into a block of this pool, and waits for the copy.
  void fill(ImageMemory& block, std::size_t offset, Stream& owner, View<std::uint32_t> images);

  void release_spares();

 private:
  struct Store;
  class Block;

  int device_;
  std::shared_ptr<Store> store_;  ///< Made at the first request, and shared with the blocks.
};

}  // namespace shadecast
