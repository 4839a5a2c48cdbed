#pragma once

namespace shadecast {

/// A mark behind all the work that this process has queued on a GPU so far, on any library's
/// streams. Setting one holds nothing up. gpu_fence.cu and sim_stream.cpp each implement it.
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

}  // namespace shadecast
