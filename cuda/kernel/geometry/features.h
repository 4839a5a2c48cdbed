#pragma once

#include "kernel/geometry/host_device.h"

namespace shadecast {

/// What a scene may use. Drawing code takes a set of these as a template argument, and leaves out
/// the rest, which spares a GPU registers. variants.h lists the sets that are compiled.
using Features = unsigned;

namespace feature {
inline constexpr Features layers = 1;     ///< Alpha, glass, and faces that are culled.
inline constexpr Features pbr = 2;        ///< That model, normal maps and panoramas.
inline constexpr Features occlusion = 4;  ///< Ambient occlusion, and the ground.
inline constexpr Features instances = 8;
inline constexpr Features soft_lights = 16;   ///< Lamps that have a size.
inline constexpr Features glass = 32;         ///< Rays that go on from a `pbr` surface.
inline constexpr Features tone_map = 64;      ///< Light above white, and exposure.
inline constexpr Features corners = 128;      ///< Lighting at the vertices.
inline constexpr Features many_lamps = 256;   ///< More than `few_lamps`, with shadows.
inline constexpr Features traced = 512;       ///< `baked` and `path`.
inline constexpr Features composited = 1024;  ///< See `ImageSettings::is_composited`.
}  // namespace feature

inline constexpr unsigned few_lamps = 16;

HOST_DEVICE constexpr bool has(Features set, Features wanted) { return (set & wanted) == wanted; }

}  // namespace shadecast
