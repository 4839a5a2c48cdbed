#pragma once

#include <utility>

#include "kernel/integrator/glossy_rays.h"
#include "kernel/wavefront/trace_paths.h"
#include "kernel/wavefront/wave.h"

// Takes the glossy lobes of a wave's shaded points through the stages of glossy_rays.h.

namespace shadecast {

struct GlossyStage : WaveStage {
  Queue<GlossyPath> paths;          ///< Those of a point are consecutive.
  View<std::uint32_t> first_paths;  ///< Of each item, or `no_item`.

  HOST_DEVICE GlossyRays rays_of(const Frame& frame, std::uint32_t i, int lobe) const {
    return wave.glossy_rays(frame.scene, i, wave.shaded[i].glossy[lobe]);
  }
};

struct StartGlossyPaths : GlossyStage {
  IndexQueue going_on;
  IndexQueue later;  ///< The points whose paths have no room.

  HOST_DEVICE void operator()(const Frame& frame, std::size_t item) const {
    const std::uint32_t i = active[item];
    first_paths[item] = no_item;
    const std::uint32_t count = rays_of(frame, i, 0).count + rays_of(frame, i, 1).count;
    if (count == 0) return;
    std::uint32_t place = paths.reserve(count);
    if (place + count > paths.items.size()) {
      later.push(i);
      return;
    }
    first_paths[item] = place;
    const GlossyOrigin origin{
        wave.surface_point(i), -wave.ray(frame, i).direction, wave[i].site.tile_seed(),
        wave[i].is_chained ? wave.chains[i].at.reflections_left : frame.scene.transport.bounces};
    NOT_UNROLLED
    for (int number = 0; number < 2; ++number) {
      const GlossyLobe lobe = wave.shaded[i].glossy[number];
      const GlossyRays rays = rays_of(frame, i, number);
      NOT_UNROLLED
      for (int ray = 0; ray < rays.count; ++ray, ++place) {
        if (start_glossy_path(frame.scene, origin, lobe, rays.first + ray, paths.items[place])) {
          going_on.push(place);
        }
      }
    }
  }
};

struct ShadeGlossyHits {
  View<GlossyPath> paths;
  Indices active;
  IndexQueue going_on;

  HOST_DEVICE void operator()(const Frame& frame, std::size_t i) const {
    if (shade_glossy_hit(frame.scene, paths[active[i]])) going_on.push(active[i]);
  }
};

struct SumGlossyPaths : GlossyStage {
  HOST_DEVICE void operator()(const Frame& frame, std::size_t item) const {
    std::uint32_t place = first_paths[item];
    if (place == no_item) return;
    const std::uint32_t i = active[item];
    Shaded& shaded = wave.shaded[i];
    NOT_UNROLLED
    for (int number = 0; number < 2; ++number) {
      const GlossyRays rays = rays_of(frame, i, number);
      GlossySum sum;
      NOT_UNROLLED
      for (int ray = 0; ray < rays.count; ++ray) add_glossy_path(frame.scene, paths.items[place++], sum);
      const GlossyLobe& lobe = shaded.glossy[number];
      if (!rays.is_pooled) {
        shaded.radiance += unpooled_correction(lobe, rays, sum);
      } else if (rays.count > 0 && wave[i].has_gloss) {
        wave.gloss[i].add_rays(wave[i].site, lobe, sum, rays.count, rays.per_pixel);
      }
    }
  }

  /// Calls `need(surfel)` for those that it will read.
  template <class Need>
  void operator()(const Frame& frame, std::size_t item, const Need& need) const {
    if (first_paths[item] == no_item) return;
    const int count = rays_of(frame, active[item], 0).count + rays_of(frame, active[item], 1).count;
    for (int ray = 0; ray < count; ++ray) {
      const std::uint32_t surfel = paths.items[first_paths[item] + ray].surfel;
      if (surfel != no_surfel) need(surfel);
    }
  }
};

/// Corrects the points' `shaded.radiance`, or adds to their `gloss`, as many at a time as there is room for.
template <class Device>
void trace_glossy_paths(Device& device, const WaveStage& shaded) {
  const Arena::Scope scope(device);
  const std::size_t count = shaded.active.count;
  IndexQueue later = device.template queue<std::uint32_t>(count);
  IndexQueue spare = device.template queue<std::uint32_t>(count);
  const View<std::uint32_t> first_paths = device.template allocate<std::uint32_t>(count);
  const std::size_t capacity =
      std::min({2 * count * GlossyRays::max_count, Device::max_glossy_paths,
                device.fit(sizeof(GlossyPath) + 2 * sizeof(std::uint32_t))});
  GlossyStage some{shaded, device.template queue<GlossyPath>(capacity), first_paths};
  IndexQueue going_on = device.template queue<std::uint32_t>(capacity);
  IndexQueue next = device.template queue<std::uint32_t>(capacity);
  while (some.active.count > 0) {
    device.for_each("start glossy paths", some.active.count,
                    StartGlossyPaths{some, going_on, later});
    for (Indices active; (active = indices_in(device, going_on)).count > 0;) {
      device.trace("intersect glossy paths", active.count,
                   IntersectPaths<GlossyPath>{some.paths.items, active});
      device.for_each("shade glossy hits", active.count,
                      ShadeGlossyHits{some.paths.items, active, next});
      std::swap(going_on, next);
      device.clear(next);
    }
    // The irradiance is not filtered, so a surfel's first step serves.
    if constexpr (Device::bakes_on_demand)
      device.bake_for(some.active.count, 1, SumGlossyPaths{some});
    device.for_each("sum glossy paths", some.active.count, SumGlossyPaths{some});
    some.active = indices_in(device, later);
    std::swap(later, spare);
    device.clear(later);
    device.clear(some.paths);
  }
}

}  // namespace shadecast
