#pragma once

#include "kernel/film/accumulate.h"
#include "kernel/integrator/intersect.h"

// The occlusion stage: how much light gets along a shadow ray. The ray walks the BVH once.

namespace shadecast {

/// Sums the see-through surfaces on a shadow ray, which arrive in any order. Their optical depths
/// are added in fixed point, so that the order changes no bit.
class ShadowLayers {
 public:
  /// Returns whether any light is left.
  HOST_DEVICE bool add(const Hit& hit, float opacity) {
    if (!(opacity > 0.0f)) return true;
    if (!(1.0f - opacity > negligible)) return false;
    for (int i = 0; i < count_ && i < tuning::remembered_layers; ++i) {
      Layer& known = layers_[i];
      const Hit twin{.distance = known.distance, .part = known.part, .back = known.back};
      if (!coincide(twin, hit) || is_another_layer(twin, hit)) continue;
      if (hit.back || !twin.back) return true;
      // Of a doubled face, the front counts.
      depth_ -= known.depth;
      known = {-1.0f};
    }
    const auto depth = static_cast<std::uint32_t>(-halving * binary_logarithm(1.0f - opacity));
    layers_[count_++ % tuning::remembered_layers] = {hit.distance, hit.part, depth, hit.back};
    depth_ += depth;
    return depth_ < max_halvings * halving;
  }

  HOST_DEVICE float transmittance() const {
    return depth_ == 0 ? 1.0f : power_of_two(depth_ * (-1.0f / halving));
  }

 private:
  /// The depth that halves the light. 14 halvings leave a `negligible` part of it.
  static constexpr float halving = 1 << 26, max_halvings = 14.0f;

  struct Layer {
    float distance;
    std::uint32_t part;
    std::uint32_t depth;
    bool back;
  };

  Layer layers_[tuning::remembered_layers];
  int count_ = 0;
  std::uint32_t depth_ = 0;
};

/// Sees each surface that a shadow ray meets, and says whether the ray ends there.
template <Features features>
class Occluders {
 public:
  HOST_DEVICE bool stops(const ObjectsView& scene, const ShadowRay& shadow, const Hit& hit) {
    if (shadow.from.is(hit)) return false;
    return !has(features, feature::layers) ||
           !layers_.add(hit, opacity<features>(scene, shadow.ray, hit, shadow.glass_opacity));
  }

  /// Of a ray that has not ended.
  HOST_DEVICE float transmittance() const { return layers_.transmittance(); }

 private:
  ShadowLayers layers_;
};

template <Features features, class Tracer>
HOST_DEVICE float transmittance(const ObjectsView& scene, const Tracer& tracer,
                                const ShadowRay& shadow) {
  if (shadow.is_blocked()) return 0.0f;
  Occluders<features> occluders;
  const auto stops = [&](const Hit& hit) { return occluders.stops(scene, shadow, hit); };
  return tracer.any(shadow.ray, stops) ? 0.0f : occluders.transmittance();
}

}  // namespace shadecast
