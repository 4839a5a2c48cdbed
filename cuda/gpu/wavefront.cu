// The kernels of the stages that light and shade a wave, and of the bake.

#include "gpu/gpu_device.h"
#include "kernel/wavefront/bake_surfels.h"

namespace shadecast {

template void shade_wave(GpuDevice&, const Wave&, std::uint32_t, std::span<const Light>);

void bake_surfels(Stream& stream, const DrawJob& job, WaveMemory& memory, View<Surfel> surfels) {
  if (surfels.empty()) return;
  const NvtxRange range("bake");
  const std::size_t paths = surfels.size() * job.scene.transport.bake_paths;
  GpuDevice device(stream, job, memory, min_arena_bytes(job), 2 * paths * bytes_per_path);
  solve_surfels(device, {surfels, 0}, surfels.size());
  for (int round = 0; round < tuning::filter_rounds; ++round) {
    filter_surfels(device, {surfels, 0}, surfels.size(), round);
  }
}

}  // namespace shadecast
