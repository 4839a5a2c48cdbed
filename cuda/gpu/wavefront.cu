// The kernels of the stages that light and shade a wave, and of the bake.

#include "gpu/gpu_device.h"
#include "kernel/wavefront/bake_ground.h"
#include "kernel/wavefront/bake_surfels.h"

namespace shadecast {

template void shade_wave(GpuDevice&, const Wave&, std::uint32_t, std::span<const Light>);

void bake(Stream& stream, const DrawJob& job, WaveMemory& memory, View<Surfel> surfels,
          View<GroundLight> ground) {
  if (surfels.empty() && ground.empty()) return;
  const NvtxRange range("bake");
  const std::size_t paths = surfels.size() * job.scene.transport.bake_paths;
  GpuDevice device(stream, job, memory, min_arena_bytes(job), 2 * paths * bytes_per_path);
  bake_ground(device, ground, 0, ground.size());
  const Indices all{{}, static_cast<std::uint32_t>(surfels.size())};
  solve_surfels(device, surfels, all);
  for (int round = 0; round < filter_rounds; ++round) filter_surfels(device, surfels, all, round);
}

}  // namespace shadecast
