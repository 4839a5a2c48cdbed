#pragma once

#include <cuda_runtime_api.h>

namespace shadecast {

/// What a user can do about an error, to follow its description. Empty if nothing is known.
inline const char* cure_for(cudaError_t error) {
  switch (error) {
    case cudaErrorDevicesUnavailable:
      return "; another program has the GPU to itself, so stop the one that nvidia-smi lists, or "
             "choose another GPU";
    case cudaErrorNoKernelImageForDevice:
      return "; build with this GPU in CMAKE_CUDA_ARCHITECTURES";
    case cudaErrorUnsupportedPtxVersion:
      return "; update the driver, or build with this GPU in CMAKE_CUDA_ARCHITECTURES";
    case cudaErrorLaunchTimeout:
      return "; this GPU drives a display, whose watchdog ends a kernel that takes more than a few "
             "seconds. The input is not at fault: stop other programs on the GPU, or choose a GPU "
             "without a display";
    case cudaErrorSystemNotReady:
      return "; this is error 802, which on a machine with NVSwitch means that NVIDIA Fabric "
             "Manager is not running. Have its administrator start the nvidia-fabricmanager "
             "service, of the same version as the driver";
    default: return "";
  }
}

}  // namespace shadecast
