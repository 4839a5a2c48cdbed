#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cuda/atomic>

#include "gpu/runtime/stream.h"

namespace shadecast {

/// Throws GpuOutOfMemory or GpuFault unless `result` is success.
void check_cuda(cudaError_t result, const char* doing);

/// Also makes the stream's GPU the calling thread's current one.
cudaStream_t native(Stream& stream);

template <class T>
HOST_DEVICE cuda::atomic_ref<T, cuda::thread_scope_device> atomic(T& value) {
  return cuda::atomic_ref<T, cuda::thread_scope_device>(value);
}
inline constexpr auto relaxed = cuda::memory_order_relaxed;
inline constexpr auto acquire_release = cuda::memory_order_acq_rel;

struct AtomicFetchMax {
  HOST_DEVICE std::uint64_t operator()(std::uint64_t& word, std::uint64_t value) const {
#ifdef __CUDA_ARCH__
    // CUDA 12's atomic_ref would test every address for local memory, in the rasteriser's loop.
    return atomicMax(reinterpret_cast<unsigned long long*>(&word), value);
#else
    return atomic(word).fetch_max(value, relaxed);
#endif
  }
};

inline constexpr int block_threads = 128;

// __grid_constant__ lets a functor refer to its members without a private copy for each thread.
template <class Functor>
__global__ void __launch_bounds__(block_threads)
    for_each_index(std::size_t count, const __grid_constant__ Functor functor) {
  const std::size_t index = static_cast<std::size_t>(blockIdx.x) * block_threads + threadIdx.x;
  if (index < count) functor(index);
}

/// A block covers 16 x 8 pixels and a warp 8 x 4, so that its rays stay together. The functor says
/// how many `registers` a thread may have, of a multiprocessor's 65,536.
template <class Functor>
__global__ void __launch_bounds__(block_threads, 65536 / block_threads / Functor::registers)
    for_each_pixel(Extent extent, int first_view, const __grid_constant__ Functor functor) {
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const int x = blockIdx.x * 16 + warp % 2 * 8 + lane % 8;
  const int y = blockIdx.y * 8 + warp / 2 * 4 + lane / 8;
  if (x < extent.width && y < extent.height) {
    functor(PixelIndex{x, y, first_view + static_cast<int>(blockIdx.z)});
  }
}

template <class Functor>
void launch(const char* name, Stream& stream, std::size_t count, const Functor& functor) {
  if (count == 0) return;
  const NvtxRange range(name);
  const auto blocks = static_cast<unsigned>((count + block_threads - 1) / block_threads);
  for_each_index<<<blocks, block_threads, 0, native(stream)>>>(count, functor);
  check_cuda(cudaGetLastError(), name);
}

template <class Functor>
void launch(const char* name, Stream& stream, Extent extent, const Functor& functor) {
  const NvtxRange range(name);
  constexpr int deepest_grid = 65535;
  for (int first = 0; first < extent.views; first += deepest_grid) {
    const dim3 blocks((extent.width + 15) / 16, (extent.height + 7) / 8,
                      std::min(extent.views - first, deepest_grid));
    for_each_pixel<<<blocks, block_threads, 0, native(stream)>>>(extent, first, functor);
    check_cuda(cudaGetLastError(), name);
  }
}

}  // namespace shadecast
