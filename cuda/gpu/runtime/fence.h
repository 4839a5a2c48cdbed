#pragma once

namespace shadecast {

/// A mark behind all the work that this process has queued on a GPU so far, on any library's
/// streams. Setting one holds nothing up. gpu_fence.cu and sim_stream.cpp each implement it.
///
/// Setting one invalidates every CUDA graph that the process is capturing on that GPU, in any mode.
class Fence {
 public:
  explicit Fence(int device) noexcept;
  Fence(const Fence&) = delete;
  Fence& operator=(const Fence&) = delete;
  /// Waits for the work before the mark.
  ~Fence();  // NOLINT(performance-trivially-destructible): only the simulator's is empty.

  /// Never true with a driver older than CUDA 12.5, which cannot set the mark.
  bool passed() const noexcept;

 private:
  [[maybe_unused]] int device_ = 0;
  [[maybe_unused]] void* event_ = nullptr;
};

/// While it lives, this thread may free memory and wait for our own streams and fences without
/// invalidating a CUDA graph that is being captured (cudaStreamCaptureModeRelaxed).
class RelaxedCapture {
 public:
  RelaxedCapture() noexcept;
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture();  // NOLINT(performance-trivially-destructible): only the simulator's is empty.

 private:
  [[maybe_unused]] int earlier_mode_ = 0;
};

}  // namespace shadecast
