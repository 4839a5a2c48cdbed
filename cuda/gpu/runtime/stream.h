#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "kernel/geometry/view.h"

namespace shadecast {

/// An ordered queue of work on one GPU. gpu_stream.cu and sim_stream.cpp each implement it.
class Stream {
 public:
  explicit Stream(int device);
  ~Stream();

  std::string device_name() const;

  /// Waits for all queued work, and throws GpuFault if any of it failed.
  void synchronize();
  /// Waits, but leaves a failure for the next `synchronize` to report.
  void drain() noexcept;

  /// Keeps host memory that queued copies read, until the next wait.
  void hold(std::shared_ptr<const void> owner) { held_.push_back(std::move(owner)); }

  /// Throws GpuOutOfMemory. The contents are undefined.
  void* allocate(std::size_t bytes);
  /// Waits for queued work first. A real GPU's driver waits for every other stream too.
  void release(void* memory) noexcept;
  /// Says that no later work reads what `memory` holds now.
  void discard(void* memory);

  // The host memory must stay as it is until the stream has been synchronised.
  void copy_to_device(void* device, const void* host, std::size_t bytes);
  void copy_to_host(void* host, const void* device, std::size_t bytes);
  void fill_with_zeros(void* device, std::size_t bytes);
  /// Waits for `owner`, copies from its memory into this stream's, and waits for the copy.
  void copy_from(Stream& owner, void* to, const void* from, std::size_t bytes);

  /// Stable, by the lowest `bits` of the keys. Each eight of them take a GPU one launch.
  void sort_by_key(View<const std::uint64_t> keys, View<const std::uint32_t> values, int bits,
                   View<std::uint64_t> sorted_keys, View<std::uint32_t> sorted_values);
  void exclusive_scan(View<std::uint64_t> values);

  struct State;
  State& state() { return *state_; }

 private:
  std::unique_ptr<State> state_;
  std::vector<std::shared_ptr<const void>> held_;
};

/// Page-locked host memory, which the GPU copies into without staging.
void* allocate_pinned(std::size_t bytes);
void release_pinned(void* memory) noexcept;

/// Names a stage on Nsight's timeline for as long as it lives.
class NvtxRange {
 public:
  explicit NvtxRange(const char* name);
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
  ~NvtxRange();  // NOLINT(performance-trivially-destructible): only the simulator's is empty.
};

}  // namespace shadecast
