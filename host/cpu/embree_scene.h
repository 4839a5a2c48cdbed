#pragma once

#include <array>
#include <memory>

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
    bool (*accepts)(const void* self, const Hit&) = nullptr;
    const void* self = nullptr;
  };

  /// `geometry` must outlive the scene.
  explicit EmbreeScene(const Geometry& geometry);

  /// Goes on to another frame of its animation. Returns false, and does nothing, if this is none.
  bool refit(const Geometry& geometry);

  /// The nearest hits of `packet_size` neighbouring rays.
  void nearest(const Ray* rays, Hit* hits) const;
  Hit nearest(const Ray& ray, Filter filter) const;
  bool any(const Ray& ray, Filter filter) const;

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
    return scene.nearest(ray, filter(accept));
  }

  template <class Accept>
  bool any(const Ray& ray, const Accept& accept) const {
    return scene.any(ray, filter(accept));
  }

 private:
  template <class Accept>
  static EmbreeScene::Filter filter(const Accept& accept) {
    return {
        [](const void* self, const Hit& hit) { return (*static_cast<const Accept*>(self))(hit); },
        &accept};
  }
};

}  // namespace shadecast
