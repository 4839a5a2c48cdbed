#include "batch/run/renderer_pool.h"

#include "gpu/device/gpu_error.h"

namespace shadecast {

RendererPool::RendererPool(std::function<std::unique_ptr<Renderer>()> make,
                           std::unique_ptr<Renderer> first, int size)
    : make_(std::move(make)), size_(size) {
  idle_.reserve(size);
  idle_.push_back(std::move(first));
}

void RendererPool::use(const std::function<void(Renderer&)>& work) {
  try {
    use_shared(work);
  } catch (const GpuOutOfMemory&) {
    use_alone(work);
  }
}

void RendererPool::use_shared(const std::function<void(Renderer&)>& work) {
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [&] { return places_taken_ < size_ && waiting_to_be_alone_ == 0; });
  ++places_taken_;
  std::unique_ptr<Renderer> renderer;
  if (!idle_.empty()) {
    renderer = std::move(idle_.back());
    idle_.pop_back();
  }
  lock.unlock();
  lend(std::move(renderer), 1, work);
}

void RendererPool::use_alone(const std::function<void(Renderer&)>& work) {
  std::unique_lock lock(mutex_);
  ++waiting_to_be_alone_;
  returned_.wait(lock, [&] { return places_taken_ == 0; });
  --waiting_to_be_alone_;
  places_taken_ = size_;
  idle_.clear();
  lock.unlock();
  lend(nullptr, size_, work);
}

void RendererPool::lend(std::unique_ptr<Renderer> renderer, int places,
                        const std::function<void(Renderer&)>& work) {
  std::exception_ptr error;
  try {
    if (!renderer) renderer = make_();
    work(*renderer);
  } catch (...) {
    error = std::current_exception();
    renderer.reset();  // It may hold half a scene.
  }
  {
    const std::lock_guard lock(mutex_);
    if (renderer) idle_.push_back(std::move(renderer));
    places_taken_ -= places;
  }
  returned_.notify_all();
  if (error) std::rethrow_exception(error);
}

}  // namespace shadecast
