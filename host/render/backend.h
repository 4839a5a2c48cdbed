#pragma once

#include <memory>
#include <optional>

#include "io/error.h"
#include "kernel/scene/renderer.h"

namespace shadecast {

enum class Backend : std::uint8_t { automatic, cuda, cpu, reference };

/// As `--backend` spells it.
const char* to_string(Backend backend);

constexpr bool may_use_gpu(Backend backend) {
  return backend == Backend::automatic || backend == Backend::cuda;
}

/// Where to draw.
struct Processor {
  std::optional<int> gpu;  ///< Its number in `survey_gpus`. Absent means the CPU.
  /// Why it is the CPU although the machine has a GPU, and the cure. Front ends show it once.
  std::string warning;
  bool is_reference = false;  ///< The CPU draws with the reference renderer.

  /// Never `automatic`.
  Backend backend() const {
    return gpu ? Backend::cuda : is_reference ? Backend::reference : Backend::cpu;
  }
};

/// The cuda back end was asked for, and no GPU that it may take works.
class NoUsableGpu : public Error {
 public:
  explicit NoUsableGpu(std::string why)
      : Error("there is no GPU for the cuda back end: {}. --backend cpu needs none", why),
        reason(std::move(why)) {}

  std::string reason;
};

/// Takes `device`, or without it the first GPU, on which a kernel runs and gives the right answer.
/// Where there is none, `automatic` takes the CPU.
Processor choose_processor(Backend backend, std::optional<int> device = {});

/// The text of `Processor::warning`.
std::string cpu_warning(std::string_view reason);

std::unique_ptr<Renderer> make_renderer(const Processor& processor);

/// Such as "cuda (NVIDIA H100)".
std::string describe(const Processor& processor, const Renderer& renderer);

}  // namespace shadecast
