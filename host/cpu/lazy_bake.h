#pragma once

#include <atomic>
#include <vector>

#include "kernel/scene/surfels.h"

namespace shadecast {

class CpuDevice;

/// Bakes surfels when a wave first needs them, so that a picture pays only for what it shows. A
/// surfel's light does not depend on when it is baked, or by which thread.
class LazyBake {
 public:
  /// None of the surfels is baked yet.
  void reset(View<Surfel> surfels);

  bool has_had(std::uint32_t surfel, int steps) const {
    return __atomic_load_n(&steps_[surfel], __ATOMIC_ACQUIRE) >= steps;
  }

  /// Returns when those surfels have had their first `steps`. Any number of threads may call it.
  void complete(CpuDevice& device, std::vector<std::uint32_t> wanted, int steps);

 private:
  /// Takes the step for those that no other thread has claimed, and waits for the rest.
  void take_step(CpuDevice& device, const std::vector<std::uint32_t>& wanted, int step);

  View<Surfel> surfels_;
  std::vector<std::uint8_t> steps_;
  std::vector<std::atomic<std::uint8_t>> claimed_steps_;
};

}  // namespace shadecast
