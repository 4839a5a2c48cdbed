#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

// Which GPUs a machine has, and whether this build can draw on them.

namespace shadecast {

struct Gpu {
  std::string name;
  int compute_capability = 0;  ///< 90 for sm_90.
  std::size_t memory_bytes = 0;
  std::string problem;  ///< What rules it out without a trial, and the cure.
};

struct GpuSurvey {
  std::vector<Gpu> gpus;
  std::string problem;  ///< Why there are none, and the cure.
  /// The list is empty although the machine seems to have a GPU, which its user will want to know.
  bool out_of_reach = false;
  // Versions of CUDA such as "12.4", or empty.
  std::string driver_version;  ///< The newest that the driver runs.
  std::string build_version;
  std::vector<int> architectures;  ///< That this build has kernels for.
};

/// Takes no memory on any GPU.
GpuSurvey survey_gpus();

struct GpuTrial {
  enum class Outcome : std::uint8_t { works, does_not_start, faulty };

  Outcome outcome = Outcome::works;
  std::string problem;  ///< With its cure.
};

/// Runs a small kernel on a GPU of the survey, and checks its answer against the host's. A GPU that
/// has passed is not tried again.
GpuTrial try_gpu(int device);

/// The bytes that no process holds on a GPU of the survey at this moment. It starts the GPU, so
/// this process's own context is already taken off. Throws GpuFault.
std::size_t free_gpu_memory(int device);

/// Makes all of the process's threads sleep, instead of spinning, while they wait for this GPU.
void sleep_while_waiting(int device);

}  // namespace shadecast
