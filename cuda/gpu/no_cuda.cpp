// Stands in for the CUDA back end in a build without the toolkit.

#include "gpu/device/driver.h"
#include "gpu/device/gpu_error.h"
#include "gpu/device/gpus.h"
#include "kernel/scene/renderer.h"

namespace shadecast {

GpuSurvey survey_gpus() {
  const auto start_driver = from_driver<int(unsigned)>("cuInit");
  return {.problem =
              "this build has no CUDA back end; install the CUDA Toolkit 12 or 13 from "
              "https://developer.nvidia.com/cuda-downloads and build again",
          .out_of_reach = start_driver != nullptr && start_driver(0) == 0};
}

GpuTrial try_gpu(int) { return {GpuTrial::Outcome::does_not_start, survey_gpus().problem}; }

std::size_t free_gpu_memory(int) { throw GpuFault(survey_gpus().problem); }

void sleep_while_waiting(int) {}

std::unique_ptr<Renderer> make_cuda_renderer(int) { throw GpuFault(survey_gpus().problem); }

}  // namespace shadecast
