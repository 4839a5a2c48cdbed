#pragma once

#include "kernel/integrator/state.h"
#include "kernel/material/opacity.h"

// The intersect stage: which surface a ray meets. With the occlusion stage, it is all that sees a
// `Tracer`, which offers:
//   Hit nearest(ray, accept)           the nearest hit that `accept` takes
//   Hit primary(ray, sample, accept)   the same for one of the pixel's camera rays
//   bool any(ray, accept)              whether `accept` takes any hit. It sees them in no order.

namespace shadecast {

/// For hits that coincide. A ray through a shared edge hits both triangles, and a doubled face has
/// a back twin; neither is a second layer.
HOST_DEVICE inline bool is_another_layer(const Hit& layer, const Hit& hit) {
  return hit.back == layer.back && hit.part != layer.part;
}

/// Takes the hits behind `layer`.
struct Behind {
  Hit layer;

  HOST_DEVICE bool operator()(const Hit& hit) const {
    if (!precedes(layer, hit)) return false;
    return !coincide(layer, hit) || is_another_layer(layer, hit);
  }
};

template <class Tracer>
HOST_DEVICE Hit next_layer(const Tracer& tracer, Ray ray, const Hit& hit) {
  ray.near = max(ray.near, hit.distance / (coincidence * coincidence));
  return tracer.nearest(ray, Behind{hit});
}

/// Whether a ray that has passed so many layers must stop. That is noted for a warning.
HOST_DEVICE inline bool gives_up(const ObjectsView& scene, int layers) {
  if (layers < max_layers) return false;
  if (!scene.out_of_layers.empty()) scene.out_of_layers[0] = 1;
  return true;
}

/// Takes the opaque faces that give way to nothing.
struct Solid {
  const ObjectsView& scene;

  HOST_DEVICE bool operator()(const Hit& hit) const {
    const Material& material = scene.material_of(hit);
    return is_opaque(material) && !(hit.back && (material.single_sided || material.culled));
  }
};

/// Whether the camera looks through this face. glTF's authors count on culling, for outlines and
/// for sheets with two sides. But where nothing lies behind, a back face is better than a hole.
template <class Tracer>
HOST_DEVICE bool gives_way(const ObjectsView& scene, const Tracer& tracer, Ray ray,
                           const Hit& hit) {
  if (!hit.back) return false;
  const Material& material = scene.material_of(hit);
  if (material.culled) return true;
  ray.near = hit.distance;
  return material.single_sided && is_opaque(material) && tracer.any(ray, Solid{scene});
}

/// What a camera ray sees of a scene without layers: the same as passing all that `gives_way`.
template <class Tracer>
HOST_DEVICE Hit first_firm_hit(const ObjectsView& scene, const Tracer& tracer, const Ray& ray,
                               int sample) {
  for (bool takes_any = false;; takes_any = true) {
    bool passed_over = false;
    const Hit hit = tracer.primary(ray, sample, [&](const Hit& candidate) {
      const bool yields = !takes_any && candidate.back && scene.material_of(candidate).single_sided;
      passed_over |= yields;
      return !yields;
    });
    if (hit || !passed_over) return hit;
  }
}

/// Where a ray that leaves a surface stops. It always passes a surface of no opacity.
template <Features features, class Tracer>
HOST_DEVICE Hit intersect(const ObjectsView& scene, const Tracer& tracer, const BounceRay& bounce) {
  if constexpr (!has(features, feature::layers)) {
    return tracer.nearest(bounce.ray, [&](const Hit& hit) { return !bounce.from.is(hit); });
  } else {
    Ray ray = bounce.ray;
    Behind behind{{.distance = 0.0f}};
    for (int layer = 0; !gives_up(scene, layer); ++layer) {
      const Hit hit = tracer.nearest(ray, [&](const Hit& candidate) {
        return !bounce.from.is(candidate) && behind(candidate) &&
               opacity<features>(scene, ray, candidate) > 0.0f;
      });
      if (!hit || !bounce.is_stochastic ||
          opacity<features>(scene, ray, hit) > bounce.numbers.loose(layer)) {
        return hit;
      }
      behind.layer = hit;
      ray.near = hit.distance / (coincidence * coincidence);
    }
    return {};
  }
}

}  // namespace shadecast
