#pragma once

#include "kernel/integrator/bake/filter.h"
#include "kernel/wavefront/solve_light.h"

// The bake of some surfels. `surfels` is the scene's own array, for writing.

namespace shadecast {

struct SurfelRun {
  View<Surfel> surfels;
  Indices chosen;
  std::size_t first = 0;  ///< Of those.

  HOST_DEVICE std::uint32_t index(std::size_t i) const { return chosen[first + i]; }
};

struct StartSurfels : SurfelRun {
  View<LightEstimate> estimates;

  HOST_DEVICE void operator()(const Frame& frame, std::size_t i) const {
    estimates[i] = surfel_estimate(frame.scene, index(i));
  }
};

struct StoreSurfels : SurfelRun {
  View<const LightEstimate> estimates;

  HOST_DEVICE void operator()(const Frame&, std::size_t i) const {
    surfels[index(i)] = solved_surfel(estimates[i]);
  }
};

template <class Device>
void solve_surfels(Device& device, View<Surfel> surfels, Indices chosen) {
  // The estimates leave most of the arena to their paths.
  device.in_chunks(chosen.count, 2 * bytes_per_estimate, [&](std::size_t first, std::size_t size) {
    const SurfelRun chunk{surfels, chosen, first};
    const View<LightEstimate> estimates = device.template allocate<LightEstimate>(size);
    device.for_each("start surfels", size, StartSurfels{chunk, estimates});
    solve_light(device, estimates, device.frame.scene.transport.bake_paths,
                first_dark_stop(device.frame.scene));
    device.for_each("store surfels", size, StoreSurfels{chunk, estimates});
  });
}

struct FilterSurfels : SurfelRun {
  struct Request {
    std::uint32_t own, other;
    float weight;
  };

  int round;
  View<FilterSum> sums;

  template <class Emit>
  HOST_DEVICE void ask(const Frame& frame, std::size_t i, Emit request) const {
    const Surfel& own = surfels[index(i)];
    if (!is_filtered(own, round)) return;
    FilterSum sum(own, round);
    for_each_filter_neighbour(frame.scene.surfels, index(i), round,
                              [&](std::uint32_t j, float weight) {
                                if (needs_ray(own, surfels[j], round)) {
                                  request(Request{index(i), j, weight});
                                } else {
                                  sum.add(surfels[j], weight);
                                }
                              });
    sums[i] = sum;
  }

  HOST_DEVICE ShadowRay ray(const Frame&, const Request& request) const {
    const Surfel& own = surfels[request.own];
    return ray_to_surfel(surfels[request.other], own.position, own.normal);
  }

  HOST_DEVICE void collect(const Frame&, std::size_t i, const Answers<Request>& answers) const {
    Surfel& own = surfels[index(i)];
    if (!is_filtered(own, round)) return;
    FilterSum sum = sums[i];
    answers.for_each([&](const Request& request, float transmittance) {
      sum.add(surfels[request.other], request.weight * transmittance);
    });
    sum.store(own);
  }
};

/// One round. The surfels in their reach must have had the round before.
template <class Device>
void filter_surfels(Device& device, View<Surfel> surfels, Indices chosen, int round) {
  device.in_chunks(chosen.count, sizeof(FilterSum), [&](std::size_t first, std::size_t size) {
    cast_shadows(
        device, "filter surfels", size, max_filter_neighbours,
        FilterSurfels{{surfels, chosen, first}, round, device.template allocate<FilterSum>(size)});
  });
}

}  // namespace shadecast
