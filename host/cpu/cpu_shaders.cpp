#include "cpu/cpu_shaders.h"

#include "kernel/scene/host_memory.h"

namespace shadecast {

CpuShaders::CpuShaders(const SceneView& scene, const Geometry& geometry, const Look& look,
                       std::span<const Camera> cameras)
    : shaders_(*look.shaders),
      parts_(shader_parts(shaders_, geometry)),
      frame_(look, cameras, scene.image),
      arrays_{HostMemory::view(shaders_.materials), HostMemory::view(shaders_.values),
              HostMemory::view(shaders_.samplers),  HostMemory::view(parts_),
              HostMemory::view(frame_.views),       HostMemory::view(frame_.light_sources),
              HostMemory::view(frame_.lights)} {
  jobs_.fill(shader_job(look, scene, arrays_, &runaway_));
  for (int quantity = 0; quantity < std::ssize(jobs_); ++quantity)
    jobs_[quantity].quantity = quantity;
  for (const ShaderLook::Program& program : shaders_.programs)
    functions_.push_back(program.code->for_cpu());
}

}  // namespace shadecast
