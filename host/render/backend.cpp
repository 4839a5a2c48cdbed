#include "render/backend.h"

#include "cpu/cpu_renderer.h"
#include "gpu/device/gpus.h"
#include "reference/reference_renderer.h"

namespace shadecast {

const char* to_string(Backend backend) {
  constexpr const char* names[] = {"auto", "cuda", "cpu", "reference"};
  return names[static_cast<int>(backend)];
}

Processor choose_processor(Backend backend, std::optional<int> device) {
  if (!may_use_gpu(backend)) return {.is_reference = backend == Backend::reference};
  const GpuSurvey survey = survey_gpus();
  const int count = static_cast<int>(survey.gpus.size());
  if (count > 0 && device && (*device < 0 || *device >= count)) {
    throw Error("there is no GPU {}; this machine's are numbered 0 to {}", *device, count - 1);
  }
  std::string reason = count == 0 ? survey.problem : "";
  for (int i = 0; i < count; ++i) {
    if (device && i != *device) continue;
    const Gpu& gpu = survey.gpus[i];
    const std::string problem = gpu.problem.empty() ? try_gpu(i).problem : gpu.problem;
    if (problem.empty()) return {i};
    reason += fmt::format("{}GPU {} ({}) cannot be used: {}", reason.empty() ? "" : ". ", i,
                          gpu.name, problem);
  }
  if (backend == Backend::cuda) throw NoUsableGpu(reason);
  return {.warning = count > 0 || survey.out_of_reach ? cpu_warning(reason) : ""};
}

std::string cpu_warning(std::string_view reason) {
  return fmt::format("rendering on the CPU, since {}. Choose the cpu back end to hide this warning",
                     reason);
}

std::unique_ptr<Renderer> make_renderer(const Processor& processor) {
  if (processor.is_reference) return make_reference_renderer();
  return processor.gpu ? make_cuda_renderer(*processor.gpu) : make_cpu_renderer();
}

std::string describe(const Processor& processor, const Renderer& renderer) {
  return fmt::format("{} ({})", to_string(processor.backend()), renderer.hardware());
}

}  // namespace shadecast
