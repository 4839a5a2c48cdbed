#include "cpu/lazy_bake.h"

#include <algorithm>
#include <span>
#include <thread>

#include "cpu/cpu_device.h"
#include "kernel/scene/host_memory.h"

namespace shadecast {

void LazyBake::reset(View<Surfel> surfels) {
  surfels_ = surfels;
  steps_.assign(surfels.size(), 0);
  claimed_steps_ = std::vector<std::atomic<std::uint8_t>>(surfels.size());
}

// NOLINTNEXTLINE(misc-no-recursion): each call has one step fewer.
void LazyBake::complete(CpuDevice& device, std::vector<std::uint32_t> wanted, int steps) {
  if (wanted.empty()) return;
  std::ranges::sort(wanted);
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
  if (steps > 1) {
    std::vector<std::uint32_t> before;
    const auto need = [&](std::uint32_t surfel, float = 0.0f) {
      if (!has_had(surfel, steps - 1)) before.push_back(surfel);
    };
    std::ranges::for_each(wanted, need);
    complete(device, std::exchange(before, {}), steps - 1);
    for (const std::uint32_t surfel : wanted) {
      if (has_had(surfel, steps) || !is_filtered(surfels_[surfel], steps - 2)) continue;
      for_each_surfel_in_reach(device.frame.scene.surfels, surfel, steps - 2, need);
    }
    complete(device, std::move(before), steps - 1);
  }
  take_step(device, wanted, steps);
}

void LazyBake::take_step(CpuDevice& device, const std::vector<std::uint32_t>& wanted, int step) {
  constexpr std::size_t run_size = 32;  // Their paths stay in a core's cache.
  std::vector<std::uint32_t> run;
  run.reserve(run_size);
  // Nothing here may throw, or other threads would wait for a claimed surfel for ever.
  const auto bake_run = [&]() noexcept {
    const Indices chosen{HostMemory::view(run), static_cast<std::uint32_t>(run.size())};
    step == 1 ? solve_surfels(device, surfels_, chosen)
              : filter_surfels(device, surfels_, chosen, step - 2);
    for (const std::uint32_t surfel : run)
      __atomic_store_n(&steps_[surfel], step, __ATOMIC_RELEASE);
    run.clear();
  };
  for (const std::uint32_t surfel : wanted) {
    auto before = static_cast<std::uint8_t>(step - 1);
    if (claimed_steps_[surfel].compare_exchange_strong(before, step)) run.push_back(surfel);
    if (run.size() == run_size) bake_run();
  }
  bake_run();
  // A thread waits only when it has no claim left, so none waits for a thread that waits.
  for (const std::uint32_t surfel : wanted) {
    while (!has_had(surfel, step)) std::this_thread::yield();
  }
}

}  // namespace shadecast
