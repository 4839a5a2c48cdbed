#include <algorithm>

#include "gpu/device/gpus.h"
#include "gpu/runtime/gpu_cures.h"
#include "gpu/runtime/launch.h"

namespace shadecast {
namespace {

constexpr int oldest_supported = 75;

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string why_no_devices(cudaError_t result, const GpuSurvey& survey) {
  if (result == cudaErrorInsufficientDriver) {
    const bool is_13 = CUDART_VERSION >= 13000;
    return "the NVIDIA driver runs CUDA " + survey.driver_version + ", and this build needs " +
           version_text(CUDART_VERSION / 1000 * 1000) + "; update the driver to release " +
           (is_13 ? "580 or later, or use a build with CUDA 12, such as the wheel"
                  : "525 or later");
  }
  const std::string cause = cudaGetErrorString(result);
  if (result == cudaErrorNoDevice) return cause;
  const std::string cure = cure_for(result);
  return "the NVIDIA driver does not start (" + cause + ")" +
         (cure.empty()
              ? "; see whether nvidia-smi works, and restart the machine if the driver was updated"
              : cure);
}

Gpu describe_gpu(int device, int oldest_built) {
  cudaDeviceProp properties{};
  if (const cudaError_t result = cudaGetDeviceProperties(&properties, device)) {
    cudaGetLastError();
    return {.name = "unknown",
            .problem = std::string(cudaGetErrorString(result)) + "; see what nvidia-smi says"};
  }
  Gpu gpu{properties.name, properties.major * 10 + properties.minor, properties.totalGlobalMem};
  if (gpu.compute_capability >= oldest_built) return gpu;
  const std::string own = std::to_string(gpu.compute_capability);
  gpu.problem =
      "it is sm_" + own + ", and this build has no kernels for a GPU older than sm_" +
      std::to_string(oldest_built) +
      (gpu.compute_capability >= oldest_supported ? "; build with -DCMAKE_CUDA_ARCHITECTURES=" + own
                                                  : "; use a GPU of sm_75 or later, such as a T4");
  return gpu;
}

}  // namespace

GpuSurvey survey_gpus() {
  GpuSurvey survey{.build_version = version_text(CUDART_VERSION)};
  for (const int each : {__CUDA_ARCH_LIST__}) survey.architectures.push_back(each / 10);
  // A missing driver and an old one give the same error, but only an old one has a version.
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) {
    survey.problem = "no NVIDIA driver is installed";
    return survey;
  }
  survey.driver_version = version_text(driver);
  int count = 0;
  if (const cudaError_t result = cudaGetDeviceCount(&count)) {
    cudaGetLastError();
    survey.problem = why_no_devices(result, survey);
    survey.out_of_reach = result != cudaErrorNoDevice;
    return survey;
  }
  for (int device = 0; device < count; ++device) {
    survey.gpus.push_back(describe_gpu(device, std::ranges::min(survey.architectures)));
  }
  return survey;
}

std::size_t free_gpu_memory(int device) {
  std::size_t free = 0, total = 0;
  check_cuda(cudaSetDevice(device), "start-up");
  check_cuda(cudaMemGetInfo(&free, &total), "measuring free memory");
  return free;
}

void sleep_while_waiting(int device) {
  check_cuda(cudaSetDevice(device), "start-up");
  check_cuda(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), "start-up");
}

}  // namespace shadecast
