#include "cpu/cpu_device.h"

#include <memory>

#include "cpu/batch_shader.h"
#include "kernel/scene/host_memory.h"

namespace shadecast {
namespace {

/// Most of it is room for worst cases, and is never touched.
View<std::byte> thread_memory(std::size_t bytes) {
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  thread_local std::unique_ptr<Line[]> lines;
  thread_local std::size_t count = 0;
  const std::size_t needed = bytes / sizeof(Line) + 1;
  if (needed > count) {
    count = 0;
    lines = std::make_unique_for_overwrite<Line[]>(needed);
    count = needed;
  }
  std::span memory(reinterpret_cast<std::byte*>(lines.get()), bytes);
  return HostMemory::view(memory);
}

}  // namespace

CpuDevice::CpuDevice(const Frame& drawn, const EmbreeScene& tree, std::size_t bytes)
    : Arena(thread_memory(bytes)), frame(drawn), tree_(tree) {}

void CpuDevice::shade(const Wave& wave, Indices points) const {
  thread_local const auto shader = std::make_unique<BatchShader>();
  shader->shade(frame, wave, points);
}

void CpuDevice::trace_shadows(std::span<const ShadowRay> rays, float* transmittances) const {
  const EmbreeTracer tracer{tree_};
  for (const ShadowRay& ray : rays) {
    *transmittances++ = has(frame.features, feature::layers)
                            ? transmittance<direct_features>(frame.scene, tracer, ray)
                            : transmittance<0>(frame.scene, tracer, ray);
  }
}

template void shade_wave(CpuDevice&, const Wave&, std::uint32_t, std::span<const Light>);
template void solve_surfels(CpuDevice&, SurfelRun, std::size_t);
template void filter_surfels(CpuDevice&, SurfelRun, std::size_t, int);

}  // namespace shadecast
