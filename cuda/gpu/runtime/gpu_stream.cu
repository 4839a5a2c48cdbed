#include <nvtx3/nvToolsExt.h>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/system_error.h>

#include <cub/device/device_radix_sort.cuh>
#include <vector>

#include "gpu/device/gpu_error.h"
#include "gpu/runtime/gpu_cures.h"
#include "gpu/runtime/launch.h"

namespace shadecast {
namespace {

/// Thrust's temporary storage, kept from call to call. Work on one stream runs in order, so a block
/// that one call has given back is safe to hand to the next.
class Scratch {
 public:
  using value_type = char;

  explicit Scratch(Stream& stream) : stream_(stream) {}

  char* allocate(std::ptrdiff_t size) {
    auto free = std::find_if(blocks_.begin(), blocks_.end(), [](auto& b) { return !b.in_use; });
    Block& block = free != blocks_.end() ? *free : blocks_.emplace_back();
    if (size > block.size) {
      stream_.release(block.data);
      block = {};
      block = {static_cast<char*>(stream_.allocate(size + size / 4)), size + size / 4};
    }
    block.in_use = true;
    return block.data;
  }

  void deallocate(char* data, std::size_t) {
    for (Block& block : blocks_) block.in_use &= block.data != data;
  }

  void release_all() {
    for (const Block& block : blocks_) stream_.release(block.data);
  }

 private:
  struct Block {
    char* data = nullptr;
    std::ptrdiff_t size = 0;
    bool in_use = false;
  };

  Stream& stream_;
  std::vector<Block> blocks_;
};

/// CUB takes an earlier kernel's failure for an invalid device, so the stream is asked first.
void check_cub(Stream& stream, cudaError_t result, const char* name) {
  if (result != cudaSuccess) stream.synchronize();
  check_cuda(result, name);
}

template <class Call>
void call_thrust(Stream& stream, const char* name, Call call) {
  const NvtxRange range(name);
  try {
    call();
  } catch (const thrust::system_error& error) {
    check_cub(stream, static_cast<cudaError_t>(error.code().value()), name);
    throw;
  }
}

}  // namespace

struct Stream::State {
  int device;
  Scratch scratch;
  cudaStream_t handle = nullptr;
};

void check_cuda(cudaError_t result, const char* doing) {
  if (result == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would report it again, even on another GPU.
  // A kernel's first launch allocates too, for its code and its stack.
  if (result == cudaErrorMemoryAllocation) throw GpuOutOfMemory();
  const std::string cause = std::string(cudaGetErrorString(result)) + cure_for(result);
  // These two come from the machine, whichever call happens to report them.
  if (result == cudaErrorLaunchTimeout || result == cudaErrorSystemNotReady) {
    throw GpuUnavailable("GPU failure: " + cause);
  }
  throw GpuFault(std::string("GPU failure in ") + doing + ": " + cause);
}

cudaStream_t native(Stream& stream) {
  check_cuda(cudaSetDevice(stream.state().device), "start-up");
  return stream.state().handle;
}

Stream::Stream(int device) : state_(new State{device, Scratch(*this)}) {
  const NvtxRange range("start-up");
  check_cuda(cudaSetDevice(device), "start-up");
  check_cuda(cudaStreamCreateWithFlags(&state_->handle, cudaStreamNonBlocking), "start-up");
}

Stream::~Stream() {
  state_->scratch.release_all();
  cudaSetDevice(state_->device);
  cudaStreamDestroy(state_->handle);
}

std::string Stream::device_name() const {
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, state_->device), "start-up");
  return properties.name;
}

void Stream::synchronize() {
  check_cuda(cudaStreamSynchronize(native(*this)), "a kernel or copy");
  held_.clear();
}

void Stream::drain() noexcept {
  cudaSetDevice(state_->device);
  cudaStreamSynchronize(state_->handle);
  held_.clear();
}

void* Stream::allocate(std::size_t bytes) {
  native(*this);
  void* memory = nullptr;
  check_cuda(cudaMalloc(&memory, bytes), "allocation");
  return memory;
}

void Stream::release(void* memory) noexcept {
  if (memory == nullptr) return;
  // What is held stays so, since its upload may be yet to come.
  cudaSetDevice(state_->device);
  cudaStreamSynchronize(state_->handle);
  cudaFree(memory);
}

void Stream::discard(void*) {}

void Stream::copy_to_device(void* device, const void* host, std::size_t bytes) {
  check_cuda(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, native(*this)), "upload");
}

void Stream::copy_to_host(void* host, const void* device, std::size_t bytes) {
  check_cuda(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, native(*this)),
             "copy back");
}

void Stream::fill_with_zeros(void* device, std::size_t bytes) {
  check_cuda(cudaMemsetAsync(device, 0, bytes, native(*this)), "clearing");
}

void Stream::copy_from(Stream& owner, void* to, const void* from, std::size_t bytes) {
  owner.synchronize();
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, native(*this)), "a copy");
  synchronize();
}

// This is the sort inside Thrust's, which has no way to say how many bits count.
void Stream::sort_by_key(View<const std::uint64_t> keys, View<const std::uint32_t> values, int bits,
                         View<std::uint64_t> sorted_keys, View<std::uint32_t> sorted_values) {
  const NvtxRange range("sort");
  std::size_t bytes = 0;
  const auto sort = [&](void* scratch) {
    check_cub(*this,
              cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data(), sorted_keys.data(),
                                              values.data(), sorted_values.data(),
                                              static_cast<std::uint32_t>(keys.size()), 0, bits,
                                              native(*this)),
              "sort");
  };
  sort(nullptr);
  char* const scratch = state_->scratch.allocate(bytes);
  state_->scratch.deallocate(scratch, bytes);  // Only later work on this stream can take it.
  sort(scratch);
}

void Stream::exclusive_scan(View<std::uint64_t> values) {
  call_thrust(*this, "scan", [&] {
    thrust::exclusive_scan(thrust::cuda::par_nosync(state_->scratch).on(native(*this)),
                           values.data(), values.data() + values.size(), values.data());
  });
}

void* allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t result = cudaMallocHost(&memory, bytes);
  if (result == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw std::bad_alloc();
  }
  check_cuda(result, "allocation");
  return memory;
}

void release_pinned(void* memory) noexcept { cudaFreeHost(memory); }

NvtxRange::NvtxRange(const char* name) { nvtxRangePushA(name); }
NvtxRange::~NvtxRange() { nvtxRangePop(); }

}  // namespace shadecast
