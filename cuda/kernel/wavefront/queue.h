#pragma once

#include <utility>

#include "kernel/integrator/state.h"
#include "kernel/wavefront/arena.h"

// The wavefront scheduler (Laine, Karras and Aila 2013) runs one stage at a time over many items,
// and a stage hands on its survivors in a queue. It is written once, over a `Device`, which is a
// GPU's stream or one CPU thread. A `Device` is an `Arena`, and offers:
//   frame                                the Frame that every stage reads
//   for_each(name, count, stage)         stage(frame, i) for each i
//   trace(name, count, stage)            stage.trace<features>(frame, tracer, i) for each i
//   trace_layers(name, count, stage)     the same, always with layers and instances
//   occlude(name, queue, rays)           rays.store(i, transmittance(rays.ray(frame, i)))
//   find_surfaces(stage)                 `FindSurfaces` of light_wave.h
//   shade(wave, points)                  the shade stage of wave.h
//   max_glossy_paths                     how many it wants in flight at most
//   bakes_on_demand                      whether surfels may not be baked yet. If so, it offers:
//   bake_for(count, steps, needs)        bakes each surfel that needs(frame, i, visit) visits
//   bake_around(points)                  bakes the surfels that those points look up
//   queue<T>(capacity), clear(queue)     an empty queue
//   size(queue)                          waits for it to be filled
//
// Queues fill in any order, so no result may depend on an item's place in one.

namespace shadecast {

inline constexpr std::uint32_t no_item = 0xffffffff;

struct Frame {
  SceneView scene;
  View<const Camera> cameras;
  Features features = 0;  ///< That the scene uses.
  Camera no_camera{};     ///< For the bake. A lamp that follows it gives no light.

  HOST_DEVICE const Camera& camera(std::uint32_t view) const {
    return view == no_item ? no_camera : cameras[view];
  }
};

template <class T>
struct Queue {
  View<T> items;
  View<std::uint32_t> counter;  ///< One word.
  bool is_shared = true;        ///< Whether several threads fill it at once.

  /// The first of some consecutive places. They run past the end if the queue is full.
  HOST_DEVICE std::uint32_t reserve(std::uint32_t count = 1) const {
#ifdef __CUDA_ARCH__
    return atomicAdd(counter.data(), count);
#else
    if (is_shared) return __atomic_fetch_add(counter.data(), count, __ATOMIC_RELAXED);
    return (counter[0] += count) - count;
#endif
  }

  /// For a queue that has room for all that may come.
  HOST_DEVICE std::uint32_t push(const T& item) const {
    const std::uint32_t place = reserve();
    items[place] = item;
    return place;
  }
};

using IndexQueue = Queue<std::uint32_t>;

/// The numbers in a full queue, or without one all numbers below `count`.
struct Indices {
  View<const std::uint32_t> queued;
  std::uint32_t count = 0;

  HOST_DEVICE std::uint32_t operator[](std::size_t i) const {
    return queued.empty() ? static_cast<std::uint32_t>(i) : queued[i];
  }
};

template <class Device>
Indices indices_in(Device& device, const IndexQueue& queue) {
  return {queue.items, device.size(queue)};
}

/// For a loop whose stages read one round's items while they queue the next round's.
template <class Device>
class DoubleBufferedQueue {
 public:
  DoubleBufferedQueue(Device& device, std::size_t capacity)
      : device_(device),
        filling_(device.template queue<std::uint32_t>(capacity)),
        taken_(device.template queue<std::uint32_t>(capacity)) {}

  /// It is another queue after each `take`.
  const IndexQueue& filling() const { return filling_; }

  /// Waits for the items queued since the last call. They stay valid until the next one.
  Indices take() {
    const Indices found = indices_in(device_, filling_);
    if (found.count > 0) {
      std::swap(filling_, taken_);
      device_.clear(filling_);
    }
    return found;
  }

 private:
  Device& device_;
  IndexQueue filling_;
  IndexQueue taken_;
};

}  // namespace shadecast
