#pragma once

#include <iterator>

#include "geometry/features.h"

namespace shadecast {

inline constexpr Features flat_features = feature::layers | feature::pbr | feature::occlusion;
inline constexpr Features direct_features =
    flat_features | feature::instances | feature::soft_lights | feature::glass | feature::tone_map;
inline constexpr Features traced_features = direct_features | feature::traced;

/// The sets of features that drawing is compiled for, on both processors, the leanest first. Each
/// one adds about half a minute to a build.
inline constexpr Features variants[] = {0, flat_features, direct_features, traced_features};

/// Passes without light share one variant among all integrators.
HOST_DEVICE constexpr Features without_light(Features set) { return set & ~feature::traced; }

/// Calls `draw.operator()<variant>()` with the first variant that has all of `needed`.
template <std::size_t index = 0, class Draw>
void with_variant(Features needed, const Draw& draw) {
  if constexpr (index + 1 < std::size(variants)) {
    if (!has(variants[index], needed)) return with_variant<index + 1>(needed, draw);
  }
  draw.template operator()<variants[index]>();
}

}  // namespace shadecast
