#pragma once

#include "kernel/shader/fragments.h"
#include "kernel/wavefront/shade_wave.h"

// Takes many samples of a look with users' shaders through their layers, a layer at a time. Each
// round, the wavefront lights every walk's surface, and shades those with a built-in material. Then
// each user's shader runs over its own fragments.

namespace shadecast {

/// One sample.
struct WalkSlot {
  ShaderWalk walk;
  SampleIndex at;
  std::uint32_t view;
  WalkStop stop = WalkStop::end;
  std::uint32_t point = no_item;  ///< In the wave, for the stop in hand.
};

struct ShaderWave {
  Purpose purpose;
  ShaderArrays shaders;
  Wave wave;
  View<WalkSlot> slots;
  View<ShaderFragment> fragments;
  View<ShaderReach> reaches;
  IndexQueue stopped;  ///< The slots that have not ended.

  static std::size_t bytes_per_slot(const Frame& frame, const ShaderArrays& shaders) {
    return WaveNeeds(frame).bytes_per_point() + sizeof(WalkSlot) + sizeof(ShaderFragment) +
           shaders.light_sources.size() * sizeof(ShaderReach) + 2 * sizeof(std::uint32_t);
  }

  /// An arena of this size holds all the samples of a pixel.
  static std::size_t min_arena_bytes(const Frame& frame, const ShaderArrays& shaders) {
    return shadecast::min_arena_bytes(frame) +
           2 * frame.scene.image.samples * bytes_per_slot(frame, shaders);
  }

  template <class Device>
  static ShaderWave allocate(Device& device, Purpose purpose, const ShaderArrays& shaders,
                             std::size_t capacity) {
    return {purpose,
            shaders,
            Wave::allocate(device, capacity, false),
            device.template allocate<WalkSlot>(capacity),
            device.template allocate<ShaderFragment>(capacity),
            device.template allocate<ShaderReach>(capacity * shaders.light_sources.size()),
            device.template queue<std::uint32_t>(capacity)};
  }

  HOST_DEVICE int samples(const Frame& frame) const {
    return purpose.sampling == Sampling::centre ? 1 : frame.scene.image.samples;
  }

  HOST_DEVICE ShaderReach* reaches_of(std::size_t i) const {
    return &reaches[i * shaders.light_sources.size()];
  }

  template <class Tracer>
  HOST_DEVICE void start(const Frame& frame, const Tracer& tracer, std::uint32_t i, SampleIndex at,
                         std::uint32_t view) const {
    slots[i] = {{}, at, view};
    fragments[i].program = -1;
    if (frame.cameras[view].may_see(at.x, at.y)) advance(frame, tracer, i);
  }

  /// Adds what the walk has stopped at, and returns whether it goes on.
  HOST_DEVICE bool resume(std::uint32_t i) const {
    WalkSlot& slot = slots[i];
    if (slot.stop == WalkStop::ground) {
      slot.walk.add_ground(wave.colors[slot.point].a);
      return false;
    }
    if (slot.stop == WalkStop::lit_surface) {
      slot.walk.add_lit_surface(wave.colors[slot.point]);
    } else {
      slot.walk.add_shaded(purpose.sampling, fragments[i]);
      fragments[i].program = -1;
    }
    return !slot.walk.ended();
  }

  template <class Tracer>
  HOST_DEVICE void advance(const Frame& frame, const Tracer& tracer, std::uint32_t i) const {
    using Kind = WavePoint::Kind;
    WalkSlot slot = slots[i];
    const Walker<direct_features, Tracer> walker(frame.scene, tracer, frame.cameras[slot.view],
                                                 purpose, slot.at);
    slot.stop = FragmentFinder<Tracer>(walker, shaders, slot.view)
                    .advance(slot.walk, fragments[i], reaches_of(i));
    slot.point = no_item;
    if (slot.stop != WalkStop::end) {
      stopped.push(i);
      const Kind kind = slot.stop == WalkStop::foreign_surface ? Kind::foreign
                        : slot.stop == WalkStop::ground        ? Kind::ground
                                                               : Kind::surface;
      if (kind != Kind::foreign || (purpose.sampling == Sampling::lit &&
                                    fragment_takes_light(frame.scene, shaders, slot.walk.hit))) {
        slot.point = wave.points.push({walker.site(slot.walk), slot.view, no_item, kind});
      }
    }
    slots[i] = slot;
  }
};

struct LightFragments {
  ShaderWave walks;
  Indices stopped;

  HOST_DEVICE void operator()(const Frame& frame, std::size_t item) const {
    const std::uint32_t i = stopped[item];
    const WalkSlot& slot = walks.slots[i];
    if (slot.stop != WalkStop::foreign_surface || slot.point == no_item) return;
    light_fragment(frame.scene, walks.shaders, frame.cameras[slot.view],
                   walks.wave.ray(frame, slot.point), slot.walk.hit,
                   walks.wave.illumination(frame.scene, slot.point), walks.fragments[i],
                   walks.reaches_of(i));
  }
};

struct ResumeWalks {
  ShaderWave walks;
  Indices stopped;

  template <Features, class Tracer>
  HOST_DEVICE void trace(const Frame& frame, const Tracer& tracer, std::size_t item) const {
    if (walks.resume(stopped[item])) walks.advance(frame, tracer, stopped[item]);
  }
};

/// Takes walks that have been started to their ends, and leaves the wave ready for others.
/// `run_shaders(stopped)` must shade each fragment that has a program.
template <class Device, class RunShaders>
void finish_walks(Device& device, ShaderWave walks, std::span<const Light> lights,
                  const RunShaders& run_shaders) {
  const Arena::Scope scope(device);
  const IndexQueue own = walks.stopped;
  IndexQueue spare = device.template queue<std::uint32_t>(walks.slots.size());
  for (Indices stopped; (stopped = indices_in(device, walks.stopped)).count > 0;) {
    if (const std::uint32_t points = device.size(walks.wave.points); points > 0) {
      shade_wave(device, walks.wave, points, lights);
      device.for_each("light fragments", stopped.count, LightFragments{walks, stopped});
      device.clear(walks.wave.points);
    }
    run_shaders(stopped);
    std::swap(walks.stopped, spare);
    device.clear(walks.stopped);
    device.trace_layers("resume walks", stopped.count, ResumeWalks{walks, stopped});
  }
  device.clear(own);
}

}  // namespace shadecast
