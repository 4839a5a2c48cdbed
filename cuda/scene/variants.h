#pragma once

#include <iterator>

#include "geometry/features.h"

namespace shadecast {

inline constexpr Features flat_features = feature::layers | feature::pbr | feature::occlusion;
inline constexpr Features all_features = flat_features | feature::instances;

/// The sets of features that drawing is compiled for, on both processors, the leanest first. Each
/// one adds about half a minute to a build.
inline constexpr Features variants[] = {0, flat_features, all_features};

/// Calls `draw.operator()<variant>()` with the first variant that has all of `needed`.
template <std::size_t index = 0, class Draw>
void with_variant(Features needed, const Draw& draw) {
  if constexpr (index + 1 < std::size(variants)) {
    if (!has(variants[index], needed)) return with_variant<index + 1>(needed, draw);
  }
  draw.template operator()<variants[index]>();
}

}  // namespace shadecast
