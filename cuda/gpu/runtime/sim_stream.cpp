// A GPU made of CPU threads, for tests. It is strict where a GPU is: work waits until its stream is
// synchronised, device memory is unreadable outside that work, and fresh memory holds rubbish.
//
// SHADECAST_SIM_GPUS sets how many there are, and SHADECAST_SIM_MEMORY their memory in bytes.
// SHADECAST_SIM_FAULT=N makes it fail for good once N bytes have been uploaded in one copy.

#include <sys/mman.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "gpu/device/gpu_error.h"
#include "gpu/device/gpus.h"
#include "gpu/runtime/fence.h"
#include "gpu/runtime/launch.h"

namespace shadecast {
namespace {

constexpr int poison = 0xff;  // NaN as a float, and out of range as an index.
constexpr const char* simulator_name = "simulated GPU (CPU threads)";

std::size_t setting(const char* name, std::size_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtoull(text, nullptr, 10) : otherwise;
}

std::size_t memory_bytes() { return setting("SHADECAST_SIM_MEMORY", std::size_t{16} << 30); }

std::atomic<std::size_t> allocated_bytes = 0;
std::atomic<bool> faulted = false;

}  // namespace

struct Stream::State {
  std::map<void*, std::size_t> allocations;
  std::vector<std::function<void()>> queue;

  void protect(int access) const {
    for (const auto& [memory, bytes] : allocations) mprotect(memory, bytes, access);
  }

  void run_queue() {
    if (queue.empty()) return;
    protect(PROT_READ | PROT_WRITE);
    tbb::this_task_arena::isolate([this] {
      for (const auto& work : std::exchange(queue, {})) work();
    });
    protect(PROT_NONE);
  }

  /// Aborts, as a GPU would fault, unless the range lies in one allocation.
  void require_device(const void* start, std::size_t bytes) const {
    const auto after = allocations.upper_bound(const_cast<void*>(start));
    if (after == allocations.begin()) std::abort();
    const auto& [memory, size] = *std::prev(after);
    if (static_cast<const char*>(start) + bytes > static_cast<char*>(memory) + size) std::abort();
  }
};

Stream::Stream(int) : state_(std::make_unique<State>()) {}
Stream::~Stream() = default;

std::string Stream::device_name() const { return simulator_name; }

void Stream::synchronize() {
  drain();
  if (faulted) throw GpuFault("GPU failure in a kernel or copy: simulated fault");
}

void Stream::drain() noexcept {
  state_->run_queue();
  held_.clear();
}

void* Stream::allocate(std::size_t bytes) {
  void* memory = MAP_FAILED;
  const std::size_t in_use = allocated_bytes += bytes;
  if (in_use <= memory_bytes()) {
    // The extra page stays unreadable, and catches an overrun.
    memory = mmap(nullptr, bytes + getpagesize(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  }
  if (memory == MAP_FAILED) {
    allocated_bytes -= bytes;
    throw GpuOutOfMemory();
  }
  state_->allocations[memory] = bytes;
  discard(memory);
  return memory;
}

void Stream::release(void* memory) noexcept {
  state_->run_queue();
  const std::size_t bytes = state_->allocations.extract(memory).mapped();
  munmap(memory, bytes + getpagesize());
  allocated_bytes -= bytes;
}

void Stream::discard(void* memory) {
  const std::size_t bytes = state_->allocations.at(memory);
  state_->queue.emplace_back([=] { std::memset(memory, poison, bytes); });
}

void Stream::copy_to_device(void* device, const void* host, std::size_t bytes) {
  state_->require_device(device, bytes);
  if (bytes >= setting("SHADECAST_SIM_FAULT", SIZE_MAX)) faulted = true;
  state_->queue.emplace_back([=] { std::memcpy(device, host, bytes); });
}

void Stream::copy_to_host(void* host, const void* device, std::size_t bytes) {
  state_->require_device(device, bytes);
  std::memset(host, poison, bytes);
  state_->queue.emplace_back([=] { std::memcpy(host, device, bytes); });
}

void Stream::fill_with_zeros(void* device, std::size_t bytes) {
  state_->require_device(device, bytes);
  state_->queue.emplace_back([=] { std::memset(device, 0, bytes); });
}

void Stream::copy_from(Stream& owner, void* to, const void* from, std::size_t bytes) {
  owner.synchronize();
  owner.state_->require_device(from, bytes);
  state_->require_device(to, bytes);
  owner.state_->protect(PROT_READ);
  state_->queue.emplace_back([=] { std::memcpy(to, from, bytes); });
  state_->run_queue();
  owner.state_->protect(PROT_NONE);
}

void Stream::sort_by_key(View<const std::uint64_t> keys, View<const std::uint32_t> values, int bits,
                         View<std::uint64_t> sorted_keys, View<std::uint32_t> sorted_values) {
  state_->queue.emplace_back([=] {
    std::memcpy(sorted_keys.data(), keys.data(), keys.size() * sizeof(std::uint64_t));
    std::memcpy(sorted_values.data(), values.data(), values.size() * sizeof(std::uint32_t));
    thrust::stable_sort_by_key(
        thrust::device, sorted_keys.data(), sorted_keys.data() + keys.size(), sorted_values.data(),
        [=](std::uint64_t a, std::uint64_t b) { return a << (64 - bits) < b << (64 - bits); });
  });
}

void Stream::exclusive_scan(View<std::uint64_t> values) {
  state_->queue.emplace_back([=] {
    thrust::exclusive_scan(thrust::device, values.data(), values.data() + values.size(),
                           values.data());
  });
}

void enqueue_parallel(Stream& stream, std::size_t count,
                      std::function<void(std::size_t, std::size_t)> body) {
  stream.state().queue.emplace_back([count, body = std::move(body)] {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count),
                      [&](const auto& range) { body(range.begin(), range.end()); });
  });
}

void* allocate_pinned(std::size_t bytes) { return ::operator new(bytes); }
void release_pinned(void* memory) noexcept { ::operator delete(memory); }

NvtxRange::NvtxRange(const char*) {}
NvtxRange::~NvtxRange() = default;

// No other library has streams here, and ours never share memory that has work queued on it.
Fence::Fence(int) noexcept {}
Fence::~Fence() = default;
bool Fence::passed() const noexcept { return true; }
RelaxedCapture::RelaxedCapture() noexcept {}
RelaxedCapture::~RelaxedCapture() = default;

std::size_t free_gpu_memory(int) {
  // An allocation that is about to fail is counted for a moment.
  return memory_bytes() - std::min(allocated_bytes.load(), memory_bytes());
}

void sleep_while_waiting(int) {}

GpuSurvey survey_gpus() {
  return {std::vector(setting("SHADECAST_SIM_GPUS", 1), Gpu{simulator_name, 0, memory_bytes()}),
          "the simulator is set to have no GPU"};
}

}  // namespace shadecast
