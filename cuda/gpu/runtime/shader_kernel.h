#pragma once

#include "gpu/runtime/stream.h"
#include "kernel/shader/shader_look.h"

namespace shadecast {

/// A user's shader, loaded on a stream's GPU. gpu_shader.cu and sim_shader.cpp each implement it.
class ShaderKernel {
 public:
  /// Both arguments must outlive the kernel.
  ShaderKernel(Stream& stream, const ShaderCode& code);
  ~ShaderKernel();

  /// Queues one thread for each of the batch's fragments.
  void launch(ShaderJob job, ShaderBatch batch);

 private:
  struct State;
  Stream& stream_;
  std::unique_ptr<State> state_;
};

}  // namespace shadecast
