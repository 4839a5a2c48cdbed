#pragma once

#include <memory>

#include "cpu/embree_scene.h"
#include "cpu/lane_rays.h"
#include "cpu/lazy_bake.h"
#include "kernel/integrator/occlusion.h"
#include "kernel/wavefront/bake_ground.h"
#include "kernel/wavefront/bake_surfels.h"
#include "kernel/wavefront/shade_wave.h"

namespace shadecast {

/// The `Device` of kernel/wavefront/queue.h for one CPU thread. A stage is a loop, over few enough
/// items to stay in the core's cache. A thread has one such device at a time.
class CpuDevice : public Arena {
 public:
  /// A wave is shaded when it has this many points.
  static constexpr std::uint32_t wave_points = 2048;

  /// Its arena has at least `bytes`.
  CpuDevice(const Frame& drawn, const EmbreeScene& tree, LazyBake& bake, std::size_t bytes);

  static constexpr bool bakes_on_demand = true;
  static constexpr std::size_t max_glossy_paths = 4096;

  const Frame& frame;

  template <class T>
  Queue<T> queue(std::size_t capacity) {
    const Queue<T> made{allocate<T>(capacity), allocate<std::uint32_t>(1), false};
    clear(made);
    return made;
  }

  template <class T>
  static void clear(const Queue<T>& queue) {
    queue.counter[0] = 0;
  }

  template <class T>
  static std::uint32_t size(const Queue<T>& queue) {
    return queue.counter[0];
  }

  /// The stage is a copy, so that the compiler knows that its stores leave the stage alone.
  template <class Stage>
  [[gnu::noinline, gnu::flatten]] void for_each(const char*, std::size_t count, const Stage stage) {
    for (std::size_t i = 0; i < count; ++i) stage(frame, i);
  }

  /// These two take some of their steps in SIMD lanes.
  void for_each(const char*, std::size_t count, const Ask<LookUpSurfels>& stage);
  void for_each(const char*, std::size_t count, const StartGlossyPaths& stage);

  template <class Stage>
  void trace(const char* name, std::size_t count, const Stage& stage) {
    if (has(frame.features, feature::layers)) return trace_layers(name, count, stage);
    for (std::size_t i = 0; i < count; ++i) stage.template trace<0>(frame, EmbreeTracer{tree_}, i);
  }

  template <class Stage>
  void trace_layers(const char*, std::size_t count, const Stage& stage) {
    for (std::size_t i = 0; i < count; ++i) {
      stage.template trace<direct_features>(frame, EmbreeTracer{tree_}, i);
    }
  }

  template <class T, class Rays>
  [[gnu::noinline, gnu::flatten]] void occlude(const char*, const Queue<T>& queue,
                                               const Rays rays) {
    ShadowRay made[ray_batch];
    float seen[ray_batch];
    const std::size_t total = size(queue);
    for (std::size_t first = 0, count = 0; first < total; first += count) {
      count = make_rays(rays, first, std::min(ray_batch, total - first), made);
      Rays::are_coherent ? trace_packets({made, count}, seen) : trace_shadows({made, count}, seen);
      for (std::size_t i = 0; i < count; ++i) rays.store(first + i, seen[i]);
    }
  }

  template <class Needs>
  void bake_for(std::size_t count, int steps, const Needs& needs) {
    std::vector<std::uint32_t> wanted;
    for (std::size_t i = 0; i < count; ++i) {
      needs(frame, i, [&](std::uint32_t surfel) {
        if (!bake_.has_had(surfel, steps)) wanted.push_back(surfel);
      });
    }
    bake_.complete(*this, std::move(wanted), steps);
  }

  void bake_around(const WaveStage& points);
  void find_surfaces(const WaveStage& points) const;
  void shade(const Wave& wave, Indices points) const;

 private:
  static constexpr std::size_t ray_batch = batch_size;

  /// Its spare lanes hold what earlier batches left, so it is zeroed only once for a thread.
  template <class Batch>
  static Batch& thread_batch() {
    thread_local const auto batch = std::make_unique<Batch>();
    return *batch;
  }

  /// Makes up to `count` rays from the queue, and returns how many.
  template <class Rays>
  std::size_t make_rays(const Rays& rays, std::size_t first, std::size_t count, ShadowRay* made) {
    for (std::size_t i = 0; i < count; ++i) made[i] = rays.ray(frame, first + i);
    return count;
  }

  /// The same in SIMD lanes, as far as they go to one lamp.
  template <class Stage>
  requires std::is_same_v<typename Stage::Request, LampRequest> std::size_t make_rays(
      const RaysOf<Stage>& rays, std::size_t first, std::size_t count, ShadowRay* made) {
    QueuedRay<LampRequest>* const queued = &rays.rays.items[first];
    LampSampleBatch& batch = thread_batch<LampSampleBatch>();
    const LampOrigin lead = rays.stage.origin(frame, queued->request);
    std::size_t taken = 0;
    for (; taken < count && queued[taken].request.lamp == queued->request.lamp; ++taken) {
      const LampRequest& request = queued[taken].request;
      batch.position.set(taken, rays.stage.origin(frame, request).surface.position);
      batch.seed.set(taken, request.seed);
      batch.number.set(taken, request.number);
    }
    if (lead.lamp.has_size()) sample_lamp_lanes(lead.lamp, lead.camera, taken, batch);
    for (std::size_t i = 0; i < taken; ++i) {
      made[i] = rays.stage.origin(frame, queued[i].request)
                    .ray(frame.scene, queued[i].request, batch.samples.get(i));
    }
    return taken;
  }

  std::size_t make_rays(const RaysOf<GlossyShadows>& rays, std::size_t first, std::size_t count,
                        ShadowRay* made);

  void trace_shadows(std::span<const ShadowRay> rays, float* transmittances) const;
  void trace_packets(std::span<const ShadowRay> rays, float* transmittances) const;

  const EmbreeScene& tree_;
  LazyBake& bake_;
};

// cpu_device.cpp compiles the stages.
extern template void shade_wave(CpuDevice&, const Wave&, std::uint32_t, std::span<const Light>);
extern template void bake_ground(CpuDevice&, View<GroundLight>, std::uint32_t, std::size_t);
extern template void solve_surfels(CpuDevice&, View<Surfel>, Indices);
extern template void filter_surfels(CpuDevice&, View<Surfel>, Indices, int);

}  // namespace shadecast
