#pragma once

#include <iterator>

#include "kernel/geometry/features.h"

namespace shadecast {

inline constexpr Features opaque_features = feature::pbr | feature::occlusion | feature::instances |
                                            feature::soft_lights | feature::tone_map;
inline constexpr Features direct_features =
    opaque_features | feature::layers | feature::glass | feature::corners;
/// All features. A GPU draws this variant as a wavefront, and the others in one fused kernel.
inline constexpr Features traced_features =
    direct_features | feature::many_lamps | feature::traced | feature::composited;

/// The sets of features that the GPU's drawing is compiled for, the leanest first. Each
/// one adds about half a minute to a build.
inline constexpr Features variants[] = {0, feature::pbr, opaque_features, direct_features,
                                        traced_features};

/// Passes without light have two variants. This is the one that serves a set of features.
HOST_DEVICE constexpr Features without_light(Features set) {
  return feature::pbr | feature::instances | (set & feature::layers);
}

/// Calls `draw.operator()<variant>()` with the first variant that has all of `needed`.
template <std::size_t index = 0, class Draw>
void with_variant(Features needed, const Draw& draw) {
  if constexpr (index + 1 < std::size(variants)) {
    if (!has(variants[index], needed)) return with_variant<index + 1>(needed, draw);
  }
  draw.template operator()<variants[index]>();
}

}  // namespace shadecast
