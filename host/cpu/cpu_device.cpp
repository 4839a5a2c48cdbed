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

BatchShader& thread_shader() {
  thread_local const auto shader = std::make_unique<BatchShader>();
  return *shader;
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
  thread_shader().shade(frame, wave, points);
}

void CpuDevice::find_surfaces(const WaveStage& points) const {
  thread_shader().find_surfaces(frame, points);
}

[[gnu::flatten]] std::size_t CpuDevice::make_rays(const RaysOf<GlossyShadows>& rays,
                                                  std::size_t first, std::size_t count,
                                                  ShadowRay* made) {
  QueuedRay<GlossyRequest>* const queued = &rays.rays.items[first];
  const Wave& wave = rays.stage.wave;
  glm::vec3 to_eye(0.0f);
  for (std::size_t i = 0; i < count; ++i) {
    const GlossyRequest& request = queued[i].request;
    if (i == 0 || request.point != queued[i - 1].request.point)
      to_eye = -wave.ray(frame, request.point).direction;
    reflections_.seed.set(i, wave[request.point].site.tile_seed());
    reflections_.number.set(i, request.number);
    reflections_.normal.set(i, rays.stage.lobe_of(request).normal);
    reflections_.alpha.set(i, rays.stage.lobe_of(request).alpha);
    reflections_.to_eye.set(i, to_eye);
  }
  sample_reflection_lanes(count, reflections_);
  for (std::size_t i = 0; i < count; ++i) {
    made[i] = rays.stage.ray(frame, queued[i].request, reflections_.reflections.get(i));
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
