#pragma once

#include "kernel/geometry/geometry_arrays.h"
#include "kernel/material/texture.h"

namespace shadecast {

/// Bounds a ray's work. Ties are not transitive, so three nearly coincident surfaces could even
/// take turns for ever.
inline constexpr int max_layers = 4096;

/// Shapes and what they are made of.
struct ObjectsView {
  GeometryView geometry;
  View<const std::uint32_t> part_materials;
  View<const Material> materials;
  TextureSet textures;
  /// One word, which a ray sets when it gives up. Empty in a scene without layers.
  View<std::uint32_t> out_of_layers;

  HOST_DEVICE const Material& material_of(const Hit& hit) const {
    return materials[part_materials[hit.part]];
  }
};

}  // namespace shadecast
