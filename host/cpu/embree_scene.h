#pragma once

#include <array>
#include <memory>
#include <span>

#include "kernel/scene/topology.h"

struct RTCSceneTy;

namespace shadecast {

/// Embree's tree over a scene's primitives, answering with hits in the order of `precedes`.
class EmbreeScene {
 public:
  /// Rays that are traced together.
  static constexpr int packet_size = 8;

  /// Says which hits count. A null `accepts` takes all.
  struct Filter {
    bool (*accepts)(const void* self, const Hit&, unsigned ray) = nullptr;
    const void* self = nullptr;

    /// `accept` takes a hit, and may also take the number of its ray in a packet.
    template <class Accept>
    static Filter of(const Accept& accept) {
      return {[](const void* self, const Hit& hit, [[maybe_unused]] unsigned ray) -> bool {
                if constexpr (std::is_invocable_v<Accept, Hit>) {
                  return (*static_cast<const Accept*>(self))(hit);
                } else {
                  return (*static_cast<const Accept*>(self))(hit, ray);
                }
              },
              &accept};
    }
  };

  /// `geometry` must outlive the scene.
  explicit EmbreeScene(const Geometry& geometry);

  /// Goes on to another frame of its animation. Returns false, and does nothing, if this is none.
  bool refit(const Geometry& geometry);

  /// The nearest hits of `packet_size` neighbouring rays.
  void nearest(const Ray* rays, Hit* hits) const;
  Hit nearest(const Ray& ray, Filter filter) const;
  bool any(const Ray& ray, Filter filter) const;
  /// The same as a bit for each of up to `packet_size` rays. One that ends before it starts has a
  /// hit.
  unsigned any(std::span<const Ray> rays, Filter filter) const;

 private:
  struct Release {
    void operator()(RTCSceneTy* scene) const noexcept;
  };

  /// Attaches the instances and the spheres, and commits.
  void complete();

  const Geometry* geometry_;
  Topology topology_;
  std::unique_ptr<RTCSceneTy, Release> scene_;
};

/// Answers the queries of kernel/integrator/intersect.h.
struct EmbreeTracer {
  const EmbreeScene& scene;
  const Hit* primaries = nullptr;  ///< The nearest of each sample, if packets have traced them.

  template <class Accept>
  Hit primary(const Ray& ray, int sample, const Accept& accept) const {
    const bool known = primaries != nullptr && (!primaries[sample] || accept(primaries[sample]));
    return known ? primaries[sample] : nearest(ray, accept);
  }

  template <class Accept>
  Hit nearest(const Ray& ray, const Accept& accept) const {
    return scene.nearest(ray, EmbreeScene::Filter::of(accept));
  }

  template <class Accept>
  bool any(const Ray& ray, const Accept& accept) const {
    return scene.any(ray, EmbreeScene::Filter::of(accept));
  }
};

}  // namespace shadecast
