#pragma once

#include <bit>

#include "kernel/integrator/glossy_rays.h"
#include "kernel/wavefront/trace_paths.h"
#include "kernel/wavefront/wave.h"

// Takes the glossy lobes of a wave's shaded points through the stages of glossy_rays.h.

namespace shadecast {

struct GlossyRequest {
  std::uint32_t point;
  std::uint32_t number : 31;
  std::uint32_t lobe : 1;
  float open;  ///< It is known once the ray has been made.
};

struct GlossyLobes : WaveStage {
  HOST_DEVICE const GlossyLobe& lobe_of(const GlossyRequest& request) const {
    return wave.shaded[request.point].glossy[request.lobe];
  }

  HOST_DEVICE ReflectionSample sampled(const GlossyRequest& request, glm::vec3 to_eye) const {
    return {reflecting(lobe_of(request), wave.surfaces[request.point].position, to_eye),
            wave[request.point].site.tile_seed(), request.number};
  }

  /// None for a lobe that takes the other kind.
  HOST_DEVICE GlossyRays rays_of(const Frame& frame, std::uint32_t i, int number,
                                 bool are_shadow_rays) const {
    const GlossyLobe& lobe = wave.shaded[i].glossy[number];
    if ((lobe.takes_shadow_rays > 0.0f) != are_shadow_rays) return {};
    return wave.glossy_rays(frame.scene, i, lobe);
  }

  /// Corrects the point's `shaded.radiance`, or adds to its `gloss`.
  HOST_DEVICE void take(std::uint32_t i, int number, const GlossyRays& rays,
                        const GlossySum& sum) const {
    if (rays.count == 0) return;
    Shaded& shaded = wave.shaded[i];
    const GlossyLobe& lobe = shaded.glossy[number];
    if (!rays.is_pooled) {
      shaded.radiance += unpooled_correction(lobe, rays, sum);
    } else if (wave[i].has_gloss) {
      wave.gloss[i].add_rays(wave[i].site, lobe, sum, rays.count, rays.per_pixel);
    }
  }
};

struct GlossyShadows : GlossyLobes {
  using Request = GlossyRequest;

  template <class Emit>
  HOST_DEVICE void ask(const Frame& frame, std::size_t item, Emit request) const {
    const std::uint32_t i = active[item];
    NOT_UNROLLED
    for (std::uint32_t lobe = 0; lobe < 2; ++lobe) {
      const GlossyRays rays = rays_of(frame, i, lobe, true);
      for (int ray = 0; ray < rays.count; ++ray) {
        request(Request{i, static_cast<std::uint32_t>(rays.first + ray), lobe, 0.0f});
      }
    }
  }

  HOST_DEVICE ShadowRay ray(const Frame& frame, Request& request) const {
    const glm::vec3 to_eye = -wave.ray(frame, request.point).direction;
    return ray(frame, request, reflect(frame.scene, sampled(request, to_eye)));
  }

  HOST_DEVICE ShadowRay ray(const Frame& frame, Request& request,
                            const Reflection& reflection) const {
    return glossy_shadow_ray(frame.scene, wave.surface_point(request.point), lobe_of(request),
                             reflection, request.open);
  }

  HOST_DEVICE void collect(const Frame& frame, std::size_t item,
                           const Answers<Request>& answers) const {
    if (answers.is_empty()) return;
    GlossySum first, second;
    answers.for_each([&](const Request& request, float transmittance) {
      add_glossy_shadow_ray(request.open, transmittance, request.lobe == 0 ? first : second);
    });
    take(active[item], 0, rays_of(frame, active[item], 0, true), first);
    take(active[item], 1, rays_of(frame, active[item], 1, true), second);
  }
};

struct GlossyStage : GlossyLobes {
  Queue<GlossyPath> paths;          ///< Those of a point are consecutive.
  View<std::uint32_t> first_paths;  ///< Of each item, or `no_item`.

  HOST_DEVICE GlossyRays rays_of(const Frame& frame, std::uint32_t i, int lobe) const {
    return GlossyLobes::rays_of(frame, i, lobe, false);
  }
};

struct StartGlossyPaths : GlossyStage {
  IndexQueue going_on;
  IndexQueue later;  ///< The points whose paths have no room.

  HOST_DEVICE void operator()(const Frame& frame, std::size_t item) const {
    reserve(frame, item,
            [&](GlossyRequest request, ReflectionSample sample, int count, std::uint32_t place) {
              NOT_UNROLLED
              for (int ray = 0; ray < count; ++ray, ++sample.number) {
                start(frame, request, sample, reflect(frame.scene, sample), place + ray);
              }
            });
  }

  /// Makes room for an item's paths, and calls `visit(request, sample, count, place)` with the
  /// first path of each lobe that has some.
  template <class Visit>
  HOST_DEVICE void reserve(const Frame& frame, std::size_t item, Visit visit) const {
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
    const glm::vec3 to_eye = -wave.ray(frame, i).direction;
    NOT_UNROLLED
    for (std::uint32_t lobe = 0; lobe < 2; ++lobe) {
      const GlossyRays rays = rays_of(frame, i, lobe);
      if (rays.count == 0) continue;
      const GlossyRequest request{i, static_cast<std::uint32_t>(rays.first), lobe};
      visit(request, sampled(request, to_eye), rays.count, place);
      place += rays.count;
    }
  }

  HOST_DEVICE void start(const Frame& frame, const GlossyRequest& request,
                         const ReflectionSample& sample, const Reflection& reflection,
                         std::uint32_t place) const {
    const std::uint32_t i = request.point;
    const GlossyOrigin origin{
        wave.surface_point(i), sample.lobe.to_eye, sample.seed,
        wave[i].is_chained ? wave.chains[i].at.reflections_left : frame.scene.transport.bounces};
    if (start_glossy_path(frame.scene, origin, lobe_of(request), sample.number, reflection,
                          paths.items[place])) {
      going_on.push(place);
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
    NOT_UNROLLED
    for (int number = 0; number < 2; ++number) {
      const GlossyRays rays = rays_of(frame, i, number);
      GlossySum sum;
      NOT_UNROLLED
      for (int ray = 0; ray < rays.count; ++ray)
        add_glossy_path(frame.scene, paths.items[place++], sum);
      take(i, number, rays, sum);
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

/// The paths go as many at a time as there is room for.
template <class Device>
void trace_glossy_paths(Device& device, const WaveStage& shaded) {
  const Arena::Scope scope(device);
  const std::size_t count = shaded.active.count;
  const int shadow_rays = max_site_rays(device.frame.scene, tuning::max_glossy_shadow_rays);
  cast_shadows(device, "glossy shadows", count, 2 * shadow_rays, GlossyShadows{{shaded}});

  DoubleBufferedQueue later(device, count);
  const View<std::uint32_t> first_paths = device.template allocate<std::uint32_t>(count);
  const std::size_t max_lobe_rays = std::bit_ceil(static_cast<unsigned>(tuning::max_glossy_rays));
  const std::size_t capacity =
      std::min({2 * count * max_lobe_rays, Device::max_glossy_paths,
                device.fit(sizeof(GlossyPath) + 2 * sizeof(std::uint32_t))});
  GlossyStage some{{shaded}, device.template queue<GlossyPath>(capacity), first_paths};
  DoubleBufferedQueue going_on(device, capacity);
  while (some.active.count > 0) {
    device.for_each("start glossy paths", some.active.count,
                    StartGlossyPaths{some, going_on.filling(), later.filling()});
    for (Indices active; (active = going_on.take()).count > 0;) {
      device.trace("intersect glossy paths", active.count,
                   IntersectPaths<GlossyPath>{some.paths.items, active});
      device.for_each("shade glossy hits", active.count,
                      ShadeGlossyHits{some.paths.items, active, going_on.filling()});
    }
    // The irradiance is not filtered, so a surfel's first step serves.
    if constexpr (Device::bakes_on_demand)
      device.bake_for(some.active.count, 1, SumGlossyPaths{some});
    device.for_each("sum glossy paths", some.active.count, SumGlossyPaths{some});
    some.active = later.take();
    device.clear(some.paths);
  }
}

}  // namespace shadecast
