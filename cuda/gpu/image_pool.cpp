#include "gpu/image_pool.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>

#include "gpu/runtime/fence.h"

namespace shadecast {

// A borrower such as PyTorch drops a block when the host is done with it, while kernels that read
// it may still be queued, on streams that we do not know. Waiting for those would stall a training
// loop. So such a block rests behind a fence, and meanwhile requests get other blocks.
//
// The garbage collector can drop a block at any moment, even while the user captures a CUDA graph,
// which a fence would invalidate. So the fence is set at the next request, which is later than
// needed and therefore safe.
struct ImagePool::Store {
  struct Spare {
    void* memory;
    std::size_t bytes;
    bool was_lent;
    std::shared_ptr<const Fence> fence;

    bool is_idle() const { return !was_lent || (fence && fence->passed()); }
  };

  explicit Store(int gpu) : device(gpu), stream(gpu) {}

  /// One fence serves all the blocks that borrowers have dropped since the last request.
  void fence_dropped_blocks() {
    std::shared_ptr<const Fence> fence;
    for (Spare& spare : spares) {
      if (!spare.was_lent || spare.fence) continue;
      if (!fence) fence = std::make_shared<Fence>(device);
      spare.fence = fence;
    }
  }

  void* take(std::size_t bytes) {
    fence_dropped_blocks();
    const auto spare = std::ranges::find_if(
        spares, [&](const Spare& each) { return each.bytes == bytes && each.is_idle(); });
    if (spare == spares.end()) return stream.allocate(bytes);
    void* memory = spare->memory;
    spare_bytes -= bytes;
    spares.erase(spare);
    stream.discard(memory);
    return memory;
  }

  void give_back(void* memory, std::size_t bytes, bool was_lent) {
    spares.push_back({memory, bytes, was_lent});
    spare_bytes += bytes;
    // Freeing waits for the whole GPU, so it needs no fence. It is done seldom, and then for all.
    if (abandoned || spares.size() > max_spares ||
        spare_bytes > std::max(min_room, blocks_of_room * bytes)) {
      release_spares();
    }
  }

  void release_spares() noexcept {
    for (Spare& spare : spares) spare.fence.reset();
    for (const Spare& spare : spares) stream.release(spare.memory);
    spares.clear();
    spare_bytes = 0;
  }

  static constexpr std::size_t max_spares = 1024, min_room = std::size_t{256} << 20;
  static constexpr std::size_t blocks_of_room = 15;  ///< Three calls' worth, with five passes.

  std::mutex mutex;  ///< Over all of this.
  int device;
  Stream stream;
  std::list<Spare> spares;
  std::size_t spare_bytes = 0;
  bool abandoned = false;  ///< By its pool, so no request will come.
};

class ImagePool::Block final : public ImageMemory {
 public:
  Block(std::shared_ptr<Store> store, std::size_t bytes) : store_(std::move(store)), bytes_(bytes) {
    const std::scoped_lock lock(store_->mutex);
    memory_ = store_->take(bytes);
  }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  ~Block() override {
    const RelaxedCapture relaxed;
    // The last block takes the store and its stream with it, which must happen in this scope too.
    const std::shared_ptr<Store> store = std::move(store_);
    const std::scoped_lock lock(store->mutex);
    store->give_back(memory_, bytes_, lent_);
  }

  std::byte* bytes() const { return static_cast<std::byte*>(memory_); }

  void* data() const override {
    lent_ = true;
    return memory_;
  }

  void copy_to_host(std::size_t offset, std::span<std::byte> host) const override {
    const std::scoped_lock lock(store_->mutex);
    store_->stream.copy_to_host(host.data(), bytes() + offset, host.size());
    store_->stream.synchronize();
  }

  std::shared_ptr<ImageMemory> clone() const override {
    auto copy = std::make_shared<Block>(store_, bytes_);
    const std::scoped_lock lock(store_->mutex);
    store_->stream.copy_from(store_->stream, copy->memory_, memory_, bytes_);
    return copy;
  }

 private:
  std::shared_ptr<Store> store_;
  std::size_t bytes_;
  void* memory_;
  mutable std::atomic<bool> lent_ = false;
};

ImagePool::~ImagePool() {
  if (!store_) return;
  const std::scoped_lock lock(store_->mutex);
  store_->abandoned = true;
  store_->release_spares();
}

std::shared_ptr<ImageMemory> ImagePool::allocate(std::size_t bytes) {
  if (!store_) store_ = std::make_shared<Store>(device_);
  return std::make_shared<Block>(store_, bytes);
}

void ImagePool::fill(ImageMemory& block, std::size_t offset, Stream& owner,
                     View<std::uint32_t> images) {
  owner.synchronize();  // Outside the lock, so that older images stay readable meanwhile.
  const std::scoped_lock lock(store_->mutex);
  store_->stream.copy_from(owner, static_cast<Block&>(block).bytes() + offset, images.data(),
                           images.size() * sizeof(std::uint32_t));
}

void ImagePool::release_spares() {
  if (!store_) return;
  const std::scoped_lock lock(store_->mutex);
  store_->release_spares();
}

}  // namespace shadecast
