#pragma once

#include "gpu/bvh/traverse.h"
#include "gpu/draw.h"
#include "gpu/runtime/launch.h"
#include "kernel/integrator/occlusion.h"
#include "kernel/wavefront/shade_wave.h"

namespace shadecast {

template <class Stage>
struct Run {
  Frame frame;
  Stage stage;

  HOST_DEVICE void operator()(std::size_t i) const { stage(frame, i); }
};

template <Features features, class Stage>
struct Trace {
  DrawJob job;
  Stage stage;

  HOST_DEVICE void operator()(std::size_t i) const {
    stage.template trace<features>(job, BvhTracer<features>{job.bvh}, i);
  }
};

/// The host does not wait to learn how many rays there are, so a thread may take several.
template <Features features, class Rays>
struct Occlude {
  DrawJob job;
  Rays rays;
  View<const std::uint32_t> count;
  std::uint32_t threads;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    NOT_UNROLLED
    for (const std::uint32_t end = count[0]; i < end; i += threads) {
      rays.store(
          i, transmittance<features>(job.scene, BvhTracer<features>{job.bvh}, rays.ray(job, i)));
    }
  }
};

struct ShadePoints : WaveStage {
  HOST_DEVICE void operator()(const Frame& frame, std::size_t i) const {
    wave.shade(frame, active[i]);
  }
};

/// The `Device` of kernel/wavefront/queue.h for a GPU. A stage is a launch. The arena's size bounds
/// its items, and so its time.
class GpuDevice : public Arena {
 public:
  GpuDevice(Stream& stream, const DrawJob& job, WaveMemory& memory, std::size_t min_bytes,
            std::size_t wanted_bytes)
      : Arena(memory.arena.resize(stream,
                                  std::max(min_bytes, std::min(wanted_bytes, memory.budget)))),
        frame(job),
        stream_(stream),
        counts_(memory.counts) {}

  /// A whole bake fills the GPU, where many small ones would each wait for their launches.
  static constexpr bool bakes_on_demand = false;
  static constexpr std::size_t max_glossy_paths = SIZE_MAX;

  const DrawJob& frame;

  template <class T>
  Queue<T> queue(std::size_t capacity) {
    const Queue<T> made{allocate<T>(capacity), allocate<std::uint32_t>(1)};
    clear(made);
    return made;
  }

  template <class T>
  void clear(const Queue<T>& queue) {
    stream_.fill_with_zeros(queue.counter.data(), sizeof(std::uint32_t));
  }

  template <class T>
  std::uint32_t size(const Queue<T>& queue) {
    return counts_.download(stream_, queue.counter)[0];
  }

  template <class Stage>
  void for_each(const char* name, std::size_t count, const Stage& stage) {
    launch(name, stream_, count, Run<Stage>{frame, stage});
  }

  template <class Stage>
  void trace(const char* name, std::size_t count, const Stage& stage) {
    if (has_layers_or_instances()) return trace_layers(name, count, stage);
    launch(name, stream_, count, Trace<0, Stage>{frame, stage});
  }

  template <class Stage>
  void trace_layers(const char* name, std::size_t count, const Stage& stage) {
    launch(name, stream_, count, Trace<direct_features, Stage>{frame, stage});
  }

  template <class T, class Rays>
  void occlude(const char* name, const Queue<T>& queue, const Rays& rays) {
    const auto threads = static_cast<std::uint32_t>(std::min(queue.items.size(), resident_threads));
    if (has_layers_or_instances()) {
      launch(name, stream_, threads,
             Occlude<direct_features, Rays>{frame, rays, queue.counter, threads});
    } else {
      launch(name, stream_, threads, Occlude<0, Rays>{frame, rays, queue.counter, threads});
    }
  }

  template <class Stage = FindSurfaces>
  void find_surfaces(const WaveStage& points) {
    for_each("find surfaces", points.active.count, Stage{points});
  }

  template <class Stage = ShadePoints>
  void shade(const Wave& wave, Indices points) {
    for_each("shade", points.count, Stage{{wave, points}});
  }

 private:
  /// Without either, the kernels that trace need half the stack and fewer registers.
  bool has_layers_or_instances() const {
    return (frame.features & (feature::layers | feature::instances)) != 0;
  }

  Stream& stream_;
  PinnedBuffer& counts_;
};

// wavefront.cu compiles its kernels.
extern template void shade_wave(GpuDevice&, const Wave&, std::uint32_t, std::span<const Light>);

}  // namespace shadecast
