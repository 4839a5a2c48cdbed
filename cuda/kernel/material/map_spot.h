#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/material/objects_view.h"

namespace shadecast {

/// Where a hit reads its maps: a triangle's second and third weight, or a sphere's coordinates.
struct MapSpot {
  std::uint32_t triangle = Hit::none;
  glm::vec2 at{0.0f};
  glm::vec2 across{0.0f};  ///< The sides of the filter's footprint.
  glm::vec2 up{0.0f};

  /// From the gradients of the two coordinates in render space.
  HOST_DEVICE void filter_over(const Footprint& footprint, glm::vec3 first, glm::vec3 second) {
    across = {glm::dot(first, footprint.across), glm::dot(second, footprint.across)};
    up = {glm::dot(first, footprint.up), glm::dot(second, footprint.up)};
  }
};

/// From a spot's coordinates, and 1, to those of the map's texture.
HOST_DEVICE inline glm::mat3x2 to_texture(const GeometryView& geometry, const TextureMap& map,
                                          std::uint32_t triangle) {
  const glm::mat3x2 m = map.transform;
  if (triangle == Hit::none) return m;
  const View<const glm::vec2> uvs = map.uv_set == 0 ? geometry.first_uvs : geometry.later_uvs;
  const std::size_t first = map.uv_set < 2 ? 0 : (map.uv_set - 1) * geometry.positions.size();
  if (first >= uvs.size()) return {glm::vec2(0.0f), glm::vec2(0.0f), m[2]};
  const glm::uvec3 corners = geometry.triangles[triangle].corners;
  const glm::vec2 origin = uvs[first + corners.x];
  const glm::mat2 linear(m[0], m[1]);
  return {linear * (uvs[first + corners.y] - origin), linear * (uvs[first + corners.z] - origin),
          linear * origin + m[2]};
}

/// Inlined for each of a material's maps, this would be most of a kernel's code.
HOST_DEVICE_WHOLE inline glm::vec4 read_map(const ObjectsView& objects, const TextureMap& map,
                                            MapSpot spot) {
  const glm::mat3x2 m = to_texture(objects.geometry, map, spot.triangle);
  const glm::mat2 linear(m[0], m[1]);
  return objects.textures.sample(map, linear * spot.at + m[2], linear * spot.across,
                                 linear * spot.up);
}

HOST_DEVICE_WHOLE inline float read_alpha(const ObjectsView& objects, const TextureMap& map,
                                          std::uint32_t triangle, glm::vec2 at) {
  const glm::mat3x2 m = to_texture(objects.geometry, map, triangle);
  return objects.textures.sample(map, glm::mat2(m[0], m[1]) * at + m[2]).a;
}

}  // namespace shadecast
