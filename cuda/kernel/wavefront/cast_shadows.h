#pragma once

#include "kernel/integrator/shadow_rays.h"
#include "kernel/wavefront/queue.h"

// Runs a stage that needs shadow rays, in three steps: each item asks for its rays, all rays are
// traced from one queue, and each item collects its answers. Such a `Stage` offers:
//   Request                        what it keeps of a ray
//   ask(frame, item, request)      calls request(Request) for each ray
//   ray(frame, Request&)           the ShadowRay
//   collect(frame, item, answers)  may call answers.for_each([](Request, float transmittance) {})
//   has_coherent_rays              is declared if neighbouring rays run side by side

namespace shadecast {

/// An item's requests are linked, so it collects them in the same order wherever they were queued.
template <class Request>
struct QueuedRay {
  Request request;
  std::uint32_t previous;
  float transmittance;
};

template <class Request>
struct Answers {
  View<const QueuedRay<Request>> rays;
  std::uint32_t last;

  HOST_DEVICE bool is_empty() const { return last == no_item; }

  template <class Visit>
  HOST_DEVICE void for_each(Visit visit) const {
    for (std::uint32_t i = last; i != no_item; i = rays[i].previous) {
      visit(rays[i].request, rays[i].transmittance);
    }
  }
};

/// Of requests that have a `weight`.
template <class Request>
HOST_DEVICE float mean_visibility(const Answers<Request>& answers) {
  MeanVisibility visibility;
  answers.for_each([&](const Request& ray, float seen) { visibility.add(ray.weight, seen); });
  return visibility.mean();
}

template <class Stage>
struct ShadowQueue {
  using Request = typename Stage::Request;

  Stage stage;
  std::size_t first_item;
  Queue<QueuedRay<Request>> rays;
  View<std::uint32_t> last_rays;  ///< Of each item.
};

template <class Stage>
struct Ask : ShadowQueue<Stage> {
  HOST_DEVICE void operator()(const Frame& frame, std::size_t i) const {
    std::uint32_t last = no_item;
    this->stage.ask(frame, this->first_item + i, [&](const typename Stage::Request& request) {
      last = this->rays.push({request, last, 0.0f});
    });
    this->last_rays[i] = last;
  }
};

template <class Stage>
struct RaysOf : ShadowQueue<Stage> {
  static constexpr bool are_coherent = requires { Stage::has_coherent_rays; };

  HOST_DEVICE ShadowRay ray(const Frame& frame, std::size_t i) const {
    return this->stage.ray(frame, this->rays.items[i].request);
  }
  HOST_DEVICE void store(std::size_t i, float transmittance) const {
    this->rays.items[i].transmittance = transmittance;
  }
};

template <class Stage>
struct Collect : ShadowQueue<Stage> {
  HOST_DEVICE void operator()(const Frame& frame, std::size_t i) const {
    this->stage.collect(frame, this->first_item + i,
                        Answers<typename Stage::Request>{this->rays.items, this->last_rays[i]});
  }
};

/// No item asks for more than `max_rays`.
template <class Device, class Stage>
void cast_shadows(Device& device, const char* name, std::size_t items, std::size_t max_rays,
                  const Stage& stage) {
  using Queued = QueuedRay<typename Stage::Request>;
  const std::size_t item_bytes = sizeof(std::uint32_t) + max_rays * sizeof(Queued);
  device.in_chunks(items, item_bytes, [&](std::size_t first, std::size_t count) {
    const ShadowQueue<Stage> queue{stage, first, device.template queue<Queued>(count * max_rays),
                                   device.template allocate<std::uint32_t>(count)};
    device.for_each(name, count, Ask<Stage>{queue});
    device.occlude(name, queue.rays, RaysOf<Stage>{queue});
    device.for_each(name, count, Collect<Stage>{queue});
  });
}

}  // namespace shadecast
