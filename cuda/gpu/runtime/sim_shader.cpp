#include "gpu/runtime/launch.h"
#include "gpu/runtime/shader_kernel.h"

namespace shadecast {

struct ShaderKernel::State {
  ShaderCode::Function function;
};

ShaderKernel::ShaderKernel(Stream& stream, const ShaderCode& code)
    : stream_(stream), state_(new State{code.for_cpu()}) {
  // The module is never run, but a shader that NVRTC refuses must fail here too.
  constexpr int hopper = 90;
  code.for_gpu(hopper);
}

ShaderKernel::~ShaderKernel() { stream_.drain(); }

void ShaderKernel::launch(ShaderJob job, ShaderBatch batch) {
  shadecast::launch("user's shader", stream_, std::size_t{batch.count},
                    [job, batch, function = state_->function](std::size_t index) {
                      function(&job, &batch, static_cast<unsigned>(index));
                    });
}

}  // namespace shadecast
