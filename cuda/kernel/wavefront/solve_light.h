#pragma once

#include "kernel/integrator/bake/solve.h"
#include "kernel/wavefront/trace_paths.h"

// Takes many `LightEstimate`s through their paths and their lamps' rays.

namespace shadecast {

/// A round of paths: numbers from `first_path` on, `width` of them for each estimate.
struct PathRound {
  View<LightEstimate> estimates;
  Indices active;
  std::size_t first_item;
  int first_path;
  std::uint32_t width;
};

struct StartAtEstimates : PathRound {
  template <class Start>
  HOST_DEVICE void operator()(const Frame& frame, std::uint32_t i, Start start) const {
    const LightEstimate& estimate = estimates[active[first_item + i / width]];
    const int number = first_path + static_cast<int>(i % width);
    if (number >= estimate.paths()) return;
    start({estimate.path(frame.scene, number), no_item}, white_vertex(estimate.at));
  }
};

struct SumPaths : PathRound {
  View<const QueuedPath> paths;
  IndexQueue unfinished;

  HOST_DEVICE void operator()(const Frame& frame, std::size_t i) const {
    const std::uint32_t index = active[first_item + i];
    LightEstimate estimate = estimates[index];
    for (std::uint32_t j = 0; j < width && estimate.wants_paths(); ++j) {
      estimate.add(frame.scene, paths[i * width + j].light);
    }
    if (estimate.wants_paths()) {
      unfinished.push(index);
    } else {
      estimate.finish_paths(frame.scene);
    }
    estimates[index] = estimate;
  }
};

/// One shadow ray to a lamp.
struct LampRequest {
  std::uint32_t point;
  std::uint32_t lamp;
  std::uint32_t seed;
  int number : 31;
  unsigned is_first : 1;
  glm::vec3 offset;  ///< Of its start.
  float weight;      ///< It is known once the ray has been made.
};

/// Where such a ray starts, and what else it takes to make it.
struct LampOrigin {
  const Hit& hit;
  const Surface& surface;
  const Light& lamp;
  const Camera& camera;

  HOST_DEVICE ShadowRay ray(const SceneView& scene, LampRequest& request) const {
    LampSample sample;
    if (lamp.has_size()) {
      sample = sample_lamp(lamp, camera, surface.position,
                           lamp_sample_numbers(request.seed, request.number));
    }
    return ray(scene, request, sample);
  }

  /// For a caller that has sampled the lamp itself.
  HOST_DEVICE ShadowRay ray(const SceneView& scene, LampRequest& request,
                            const LampSample& sample) const {
    ShadowRay made = ray_to_lamp_sample<traced_features>(scene, camera, {hit, surface}, lamp,
                                                         sample, request.is_first, request.weight);
    made.move_start(request.offset);
    return made;
  }
};

template <class Emit>
HOST_DEVICE void request_lamp_rays(const SceneView& scene, std::uint32_t point, std::uint32_t lamp,
                                   const LampRays& rays, const RayStarts& starts, Emit request) {
  NOT_UNROLLED
  for (int i = 0; i < rays.count; ++i) {
    request(LampRequest{point, lamp, rays.seed, rays.first + i, i == 0 ? 1U : 0U,
                        starts.offset(scene.pattern, i), 0.0f});
  }
}

/// An item is one lamp at one estimate. Those of a lamp stand together, as their rays are alike.
struct EstimateLamps {
  using Request = LampRequest;

  View<LightEstimate> estimates;
  Indices active;

  template <class Emit>
  HOST_DEVICE void ask(const Frame& frame, std::uint32_t item, Emit request) const {
    const std::uint32_t index = active[item % active.count], lamp = item / active.count;
    request_lamp_rays(frame.scene, index, lamp, estimates[index].lamp_rays(lamp), {}, request);
  }

  HOST_DEVICE LampOrigin origin(const Frame& frame, const LampRequest& request) const {
    const LightEstimate& estimate = estimates[request.point];
    return {estimate.at.hit, estimate.at.surface, frame.scene.lights[request.lamp],
            frame.no_camera};
  }

  HOST_DEVICE ShadowRay ray(const Frame& frame, LampRequest& request) const {
    return origin(frame, request).ray(frame.scene, request);
  }

  HOST_DEVICE void collect(const Frame&, std::uint32_t item,
                           const Answers<Request>& answers) const {
    if (answers.is_empty()) return;
    estimates[active[item % active.count]].add_lamp_rays(item / active.count,
                                                         mean_visibility(answers));
  }
};

struct PlanLampRays {
  View<LightEstimate> estimates;
  Indices active;
  IndexQueue unfinished;

  HOST_DEVICE void operator()(const Frame& frame, std::size_t i) const {
    LightEstimate& estimate = estimates[active[i]];
    if (estimate.plan_lamp_rays()) {
      unfinished.push(active[i]);
    } else {
      estimate.finish_lamps(frame.scene);
    }
  }
};

inline constexpr std::size_t bytes_per_estimate = sizeof(LightEstimate) + 2 * sizeof(std::uint32_t);

/// No estimate has more than `max_paths`. A round ends wherever one in the dark may stop, which
/// follows from their `first_stop`.
template <class Device>
void solve_light(Device& device, View<LightEstimate> estimates, int max_paths, int first_stop) {
  const Arena::Scope scope(device);
  DoubleBufferedQueue unfinished(device, estimates.size());
  const Indices all{{}, static_cast<std::uint32_t>(estimates.size())};

  constexpr int widest_round = 64;
  int first = 0;
  for (Indices active = all; active.count > 0; active = unfinished.take()) {
    int last = std::min(first + widest_round, max_paths);
    for (const Darkness darkness : {Darkness::inside, Darkness::buried, Darkness::open}) {
      const int stop = dark_stop(first_stop, darkness);
      if (first < stop) last = std::min(last, stop);
    }
    const auto width = static_cast<std::uint32_t>(last - first);
    device.in_chunks(
        active.count, width * bytes_per_path, [&](std::size_t item, std::size_t count) {
          const PathRound round{estimates, active, item, first, width};
          const View<QueuedPath> paths = device.template allocate<QueuedPath>(count * width);
          trace_paths<Detail::coarse>(device, paths, 0, StartAtEstimates{round});
          device.for_each("sum paths", count, SumPaths{round, paths, unfinished.filling()});
        });
    first = last;
  }

  const std::size_t lamps = LightEstimate::baked_lamp_count(device.frame.scene);
  // A lamp starts with at most one ray for each path, and each round doubles its rays.
  const int widest = tuning::max_lamp_rays_per_path * max_paths;
  int round = 0;
  for (Indices active = all; active.count * lamps > 0; active = unfinished.take(), ++round) {
    cast_shadows(device, "estimate lamps", active.count * lamps,
                 std::min(max_paths << std::clamp(round - 1, 0, 2), widest),
                 EstimateLamps{estimates, active});
    device.for_each("plan lamp rays", active.count,
                    PlanLampRays{estimates, active, unfinished.filling()});
  }
}

}  // namespace shadecast
