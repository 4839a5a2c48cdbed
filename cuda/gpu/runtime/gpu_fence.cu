#include <cuda.h>
#include <cuda_runtime.h>

#include "gpu/device/driver.h"
#include "gpu/runtime/fence.h"

namespace shadecast {

Fence::Fence(int device) noexcept : device_(device) {
  // Spelled out, since the headers of CUDA 12.4 and older lack it.
  static const auto record = from_driver<CUresult(CUcontext, CUevent)>("cuCtxRecordEvent");
  static const auto get_context = from_driver<CUresult(CUcontext*)>("cuCtxGetCurrent");
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (record == nullptr || driver < 12050) return;
  cudaEvent_t event = nullptr;
  CUcontext context = nullptr;
  if (cudaSetDevice(device) == cudaSuccess && get_context(&context) == CUDA_SUCCESS &&
      cudaEventCreateWithFlags(&event, cudaEventDisableTiming) == cudaSuccess &&
      record(context, event) == CUDA_SUCCESS) {
    event_ = event;
    return;
  }
  if (event != nullptr) cudaEventDestroy(event);
  cudaGetLastError();  // Or the next launch would report it.
}

Fence::~Fence() {
  if (event_ == nullptr) return;
  cudaSetDevice(device_);
  cudaEventSynchronize(static_cast<cudaEvent_t>(event_));
  cudaEventDestroy(static_cast<cudaEvent_t>(event_));
}

bool Fence::passed() const noexcept {
  if (event_ == nullptr) return false;
  cudaSetDevice(device_);
  if (cudaEventQuery(static_cast<cudaEvent_t>(event_)) == cudaSuccess) return true;
  cudaGetLastError();
  return false;
}

RelaxedCapture::RelaxedCapture() noexcept {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  earlier_mode_ = mode;
}

RelaxedCapture::~RelaxedCapture() {
  auto mode = static_cast<cudaStreamCaptureMode>(earlier_mode_);
  cudaThreadExchangeStreamCaptureMode(&mode);
}

}  // namespace shadecast
