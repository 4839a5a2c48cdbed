#pragma once

#include "geometry/geometry_arrays.h"
#include "material/texture.h"

namespace shadecast {

/// Shapes and what they are made of.
struct ObjectsView {
  GeometryView geometry;
  View<const std::uint32_t> part_materials;
  View<const Material> materials;
  TextureSet textures;

  HOST_DEVICE const Material& material_of(const Hit& hit) const {
    return materials[part_materials[hit.part]];
  }
};

}  // namespace shadecast
