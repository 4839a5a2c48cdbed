#pragma once

#include "geometry/host_device.h"

namespace shadecast {

/// What a scene may use. Drawing code takes a set of these as a template argument, and leaves out
/// the rest, which spares a GPU registers. scene/variants.h lists the sets that are compiled.
using Features = unsigned;

namespace feature {
inline constexpr Features layers = 1;     ///< Alpha, and single-sided faces.
inline constexpr Features pbr = 2;        ///< That model, and panoramas.
inline constexpr Features occlusion = 4;  ///< Ambient occlusion, and the ground.
inline constexpr Features instances = 8;
}  // namespace feature

HOST_DEVICE constexpr bool has(Features set, Features wanted) { return (set & wanted) == wanted; }

}  // namespace shadecast
