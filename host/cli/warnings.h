#pragma once

#include "render/backend.h"
#include "scene/scene.h"

namespace shadecast {

struct StartedRenderer {
  Processor processor;
  std::unique_ptr<Renderer> renderer;

  std::string description() const { return describe(processor, *renderer); }
};

/// Chooses a processor, and prints why if it is the CPU of a machine that has a GPU.
StartedRenderer start_renderer(Backend backend, std::optional<int> device);

void warn_of(const Scene& scene, const Repair& repair);

void warn_of_repairs(const Scene& scene);

}  // namespace shadecast
