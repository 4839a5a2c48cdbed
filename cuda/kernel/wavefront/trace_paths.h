#pragma once

#include "kernel/integrator/intersect.h"
#include "kernel/integrator/shade_path.h"
#include "kernel/wavefront/cast_shadows.h"

// Takes many paths through the stages of shade_path.h, a bounce at a time.

namespace shadecast {

struct QueuedPath : PathState {
  std::uint32_t view;  ///< Whose camera a lamp may follow, or `no_item`.
};

inline constexpr std::size_t bytes_per_path = sizeof(QueuedPath) + 2 * sizeof(std::uint32_t);

/// What the stages that scatter paths share.
struct ScatterPaths {
  using Request = LightSample;

  View<QueuedPath> paths;
  IndexQueue going_on;

  HOST_DEVICE static ShadowRay ray(const Frame&, const LightSample& sample) {
    return sample.shadow;
  }

  HOST_DEVICE void add_samples(std::uint32_t path, const Answers<LightSample>& answers) const {
    answers.for_each([&](const LightSample& sample, float transmittance) {
      add_light_sample(paths[path].light, sample, transmittance);
    });
  }
};

template <class Source>
struct StartPaths : ScatterPaths {
  Source source;

  template <class Emit>
  HOST_DEVICE void ask(const Frame& frame, std::size_t i, Emit emit) const {
    source(frame, i, [&](QueuedPath path, const auto& first) {
      const bool goes_on = scatter(frame.scene, frame.camera(path.view), path, first, emit);
      paths[i] = path;
      if (goes_on) going_on.push(i);
    });
  }

  HOST_DEVICE void collect(const Frame&, std::size_t i, const Answers<LightSample>& answers) const {
    add_samples(i, answers);
  }
};

/// For any kind of path that has a `hit` and a `bounce_ray`.
template <class Path>
struct IntersectPaths {
  View<Path> paths;
  Indices active;

  template <Features features, class Tracer>
  HOST_DEVICE void trace(const Frame& frame, const Tracer& tracer, std::size_t i) const {
    Path& path = paths[active[i]];
    path.hit = intersect<features>(frame.scene, tracer, bounce_ray(frame.scene, path));
  }
};

struct MeetLights {
  View<QueuedPath> paths;
  Indices active;
  IndexQueue to_shade;

  HOST_DEVICE void operator()(const Frame& frame, std::size_t i) const {
    QueuedPath& path = paths[active[i]];
    if (meet_lights(frame.scene, frame.camera(path.view), path)) to_shade.push(active[i]);
  }
};

template <Detail detail>
struct ShadeHits : ScatterPaths {
  Indices active;

  template <class Emit>
  HOST_DEVICE void ask(const Frame& frame, std::size_t i, Emit emit) const {
    QueuedPath& path = paths[active[i]];
    if (shade_hit<detail>(frame.scene, frame.camera(path.view), path, emit))
      going_on.push(active[i]);
  }

  HOST_DEVICE void collect(const Frame&, std::size_t i, const Answers<LightSample>& answers) const {
    add_samples(active[i], answers);
  }
};

/// Traces a path for each place in `paths`, to its end. `source(frame, i, start)` calls
/// `start(QueuedPath, PathVertex)`, or leaves that place unused. Paths sample `first_lamps` lamps
/// at their first vertex.
template <Detail detail, class Device, class Source>
void trace_paths(Device& device, View<QueuedPath> paths, std::size_t first_lamps,
                 const Source& source) {
  const Arena::Scope scope(device);
  const SceneView& scene = device.frame.scene;
  const IndexQueue going_on = device.template queue<std::uint32_t>(paths.size());
  const IndexQueue to_shade = device.template queue<std::uint32_t>(paths.size());
  cast_shadows(device, "start paths", paths.size(), max_light_samples(scene, first_lamps),
               StartPaths<Source>{{paths, going_on}, source});
  for (Indices active; (active = indices_in(device, going_on)).count > 0;) {
    device.trace("intersect paths", active.count, IntersectPaths<QueuedPath>{paths, active});
    device.for_each("meet lights", active.count, MeetLights{paths, active, to_shade});
    active = indices_in(device, to_shade);
    if (active.count == 0) break;
    device.clear(going_on);
    cast_shadows(device, "shade paths", active.count,
                 max_light_samples(scene, tuning::max_sampled_lamps),
                 ShadeHits<detail>{{paths, going_on}, active});
    device.clear(to_shade);
  }
}

}  // namespace shadecast
