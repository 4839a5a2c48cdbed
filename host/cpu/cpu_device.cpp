#include "cpu/cpu_device.h"

#include <memory>

#include "cpu/batch_shader.h"
#include "cpu/lane_look_ups.h"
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

template <Features features>
void trace_packet(const SceneView& scene, const EmbreeScene& tree,
                  std::span<const ShadowRay> shadows, float* transmittances) {
  Ray rays[EmbreeScene::packet_size];
  Occluders<features> occluders[EmbreeScene::packet_size];
  std::ranges::transform(shadows, rays, &ShadowRay::ray);
  const auto stops = [&](const Hit& hit, unsigned i) {
    return occluders[i].stops(scene, shadows[i], hit);
  };
  const unsigned stopped = tree.any({rays, shadows.size()}, EmbreeScene::Filter::of(stops));
  for (std::size_t i = 0; i < shadows.size(); ++i) {
    transmittances[i] = (stopped >> i & 1) != 0 ? 0.0f : occluders[i].transmittance();
  }
}

}  // namespace

CpuDevice::CpuDevice(const Frame& drawn, const EmbreeScene& tree, LazyBake& bake, std::size_t bytes)
    : Arena(thread_memory(bytes)), frame(drawn), tree_(tree), bake_(bake) {}

void CpuDevice::shade(const Wave& wave, Indices points) const {
  thread_batch<BatchShader>().shade(frame, wave, points);
}

void CpuDevice::find_surfaces(const WaveStage& points) const {
  thread_batch<BatchShader>().find_surfaces(frame, points);
}

void CpuDevice::bake_around(const WaveStage& points) {
  auto& look_ups = thread_batch<LaneLookUps>();
  look_ups.find(frame, points);
  bake_for(look_ups.surfels().size(), bake_steps,
           [&](const Frame&, std::size_t i, const auto& need) { need(look_ups.surfels()[i]); });
  look_ups.load(frame.scene.surfels);
}

void CpuDevice::for_each(const char*, std::size_t count, const Ask<LookUpSurfels>& stage) {
  thread_batch<LaneLookUps>().ask(frame, stage, count);
}

[[gnu::flatten]] void CpuDevice::for_each(const char*, std::size_t count,
                                          const StartGlossyPaths& stage) {
  auto& batch = thread_batch<ReflectionBatch>();
  struct Start {
    GlossyRequest request;
    std::uint32_t place;
  } starts[batch_size];
  int taken = 0;
  const auto start_all = [&] {
    reflect_in_lanes(frame.scene, taken, batch);
    for (int i = 0; i < taken; ++i) {
      stage.start(frame, starts[i].request, batch.get(i), batch.reflections.get(i),
                  starts[i].place);
    }
    taken = 0;
  };
  for (std::size_t item = 0; item < count; ++item) {
    stage.reserve(
        frame, item,
        [&](GlossyRequest request, ReflectionSample sample, int rays, std::uint32_t place) {
          for (int ray = 0; ray < rays; ++ray, ++sample.number) {
            batch.set(taken, sample);
            starts[taken] = {request, place + ray};
            if (++taken == batch_size) start_all();
          }
        });
  }
  start_all();
}

[[gnu::flatten]] std::size_t CpuDevice::make_rays(const RaysOf<GlossyShadows>& rays,
                                                  std::size_t first, std::size_t count,
                                                  ShadowRay* made) {
  auto& batch = thread_batch<ReflectionBatch>();
  QueuedRay<GlossyRequest>* const queued = &rays.rays.items[first];
  for (std::size_t i = 0; i < count;) {
    const GlossyRequest lead = queued[i].request;
    ReflectionSample sample =
        rays.stage.sampled(lead, -rays.stage.wave.ray(frame, lead.point).direction);
    for (;
         i < count && queued[i].request.point == lead.point && queued[i].request.lobe == lead.lobe;
         ++i) {
      sample.number = queued[i].request.number;
      batch.set(i, sample);
    }
  }
  reflect_in_lanes(frame.scene, count, batch);
  for (std::size_t i = 0; i < count; ++i) {
    made[i] = rays.stage.ray(frame, queued[i].request, batch.reflections.get(i));
  }
  return count;
}

void CpuDevice::trace_packets(std::span<const ShadowRay> rays, float* transmittances) const {
  constexpr std::size_t size = EmbreeScene::packet_size;
  for (std::size_t first = 0; first < rays.size(); first += size) {
    const auto packet = rays.subspan(first, std::min(size, rays.size() - first));
    has(frame.features, feature::layers)
        ? trace_packet<direct_features>(frame.scene, tree_, packet, transmittances + first)
        : trace_packet<0>(frame.scene, tree_, packet, transmittances + first);
  }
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
template void bake_ground(CpuDevice&, View<GroundLight>, std::uint32_t, std::size_t);
template void solve_surfels(CpuDevice&, View<Surfel>, Indices);
template void filter_surfels(CpuDevice&, View<Surfel>, Indices, int);

}  // namespace shadecast
