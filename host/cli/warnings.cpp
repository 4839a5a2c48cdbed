#include "cli/warnings.h"

namespace shadecast {

StartedRenderer start_renderer(Backend backend, std::optional<int> device) {
  const Processor processor = choose_processor(backend, device);
  if (!processor.warning.empty()) fmt::print(stderr, "shadecast: warning: {}\n", processor.warning);
  return {processor, make_renderer(processor)};
}

void warn_of(const Scene& scene, const Repair& repair) {
  fmt::print(stderr, "shadecast: warning: {}: {}: {}\n", scene.name, repair.kind, repair.detail);
}

void warn_of_repairs(const Scene& scene) {
  for (const Repair& repair : scene.repairs) warn_of(scene, repair);
}

}  // namespace shadecast
