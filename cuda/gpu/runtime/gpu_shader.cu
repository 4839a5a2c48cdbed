// The runtime API can load a module only from CUDA 12.8 on, so this goes to the driver.

#include <cuda.h>

#include "gpu/device/driver.h"
#include "gpu/device/gpu_error.h"
#include "gpu/runtime/launch.h"
#include "gpu/runtime/shader_kernel.h"

namespace shadecast {
namespace {

template <class Function, class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  Function* const function = from_driver<Function>(name);
  const CUresult result = function != nullptr ? function(arguments...) : CUDA_ERROR_NOT_FOUND;
  if (result == CUDA_SUCCESS) return;
  // The runtime's error numbers are the driver's.
  check_cuda(static_cast<cudaError_t>(result), name);
}

struct Unload {
  void operator()(CUmodule module) const noexcept {
    from_driver<decltype(cuModuleUnload)>("cuModuleUnload")(module);
  }
};

}  // namespace

struct ShaderKernel::State {
  std::unique_ptr<CUmod_st, Unload> module;
  CUfunction function = nullptr;
};

ShaderKernel::ShaderKernel(Stream& stream, const ShaderCode& code)
    : stream_(stream), state_(std::make_unique<State>()) {
  const NvtxRange range("load shader");
  native(stream);  // Makes the GPU's context current, for the driver too.
  int device = 0, major = 0, minor = 0;
  check_cuda(cudaGetDevice(&device), "start-up");
  check_cuda(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device), "start-up");
  check_cuda(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device), "start-up");
  const std::string image(code.for_gpu(10 * major + minor));
  CUmodule module = nullptr;
  call_driver<decltype(cuModuleLoadData)>("cuModuleLoadData", &module, image.c_str());
  state_->module.reset(module);
  call_driver<decltype(cuModuleGetFunction)>("cuModuleGetFunction", &state_->function, module,
                                             "shadecast_shade_all");
}

ShaderKernel::~ShaderKernel() { stream_.drain(); }

void ShaderKernel::launch(ShaderJob job, ShaderBatch batch) {
  const NvtxRange range("user's shader");
  const unsigned threads = block_threads, blocks = (batch.count + threads - 1) / threads;
  void* arguments[] = {&job, &batch};
  call_driver<decltype(cuLaunchKernel)>("cuLaunchKernel", state_->function, blocks, 1U, 1U, threads,
                                        1U, 1U, 0U, native(stream_), arguments, nullptr);
}

}  // namespace shadecast
