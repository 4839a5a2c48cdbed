#pragma once

#include "geometry/surface.h"
#include "material/objects_view.h"

namespace shadecast {

/// Reads a material's maps and the vertex colour at one hit.
template <Features features>
class MapSampler {
 public:
  /// Reads the finest mipmap level.
  HOST_DEVICE MapSampler(const ObjectsView& objects, const Ray& ray, const Hit& hit)
      : objects_(objects), ray_(ray), hit_(hit) {}

  HOST_DEVICE void filter_over(const Footprint& footprint) { footprint_ = footprint; }

  /// White where there is no map.
  HOST_DEVICE glm::vec4 color(const TextureMap& map) const {
    return map ? sample(*this, map) : glm::vec4(1.0f);
  }

  HOST_DEVICE float number(const TextureMap& map) const {
    const glm::vec4 c = color(map);
    return map.channel == 0 ? c.r : map.channel == 1 ? c.g : map.channel == 2 ? c.b : c.a;
  }

  HOST_DEVICE glm::vec4 vertex_color() const {
    const GeometryView& geometry = objects_.geometry;
    if (geometry.is_sphere(hit_.primitive)) {
      if (geometry.sphere_colors.empty()) return glm::vec4(1.0f);
      return geometry.sphere_colors[geometry.sphere_index(hit_.primitive)];
    }
    if (geometry.colors.empty()) return glm::vec4(1.0f);
    return interpolate(geometry.colors, geometry.triangles[hit_.primitive].corners, hit_);
  }

  /// The shading normal, bent by a normal map.
  HOST_DEVICE glm::vec3 mapped_normal(const TextureMap& map, float scale, glm::vec3 normal) const {
    if (!map) return normal;
    const float side = hit_.back ? -1.0f : 1.0f;
    const glm::vec3 front = side * normal;
    const glm::vec4 along_u = tangent(map, front);
    const glm::vec3 x = unit(glm::vec3(along_u) - front * glm::dot(front, glm::vec3(along_u)));
    const glm::vec3 y = glm::cross(front, x) * (along_u.w < 0.0f ? -1.0f : 1.0f);
    const glm::vec3 bent = 2.0f * glm::vec3(sample(*this, map)) - 1.0f;
    return side * unit_or(scale * (bent.x * x + bent.y * y) + bent.z * front, front);
  }

 private:
  /// Texture coordinates, and their gradients in render space.
  struct Chart {
    glm::vec2 uv{0.0f};
    glm::vec3 u_gradient{0.0f};
    glm::vec3 v_gradient{0.0f};
  };

  HOST_DEVICE Chart sphere_chart() const {
    const GeometryView& geometry = objects_.geometry;
    const Sphere sphere = geometry.spheres[geometry.sphere_index(hit_.primitive)];
    const glm::mat3 to_object(geometry.parts[hit_.part].to_object);
    const glm::vec3 outward = sphere_normal(sphere, ray_, hit_);
    const glm::vec3 east = glm::cross(unit(glm::vec3(0.0f, 1.0f, 0.0f) * to_object), outward);
    // The parallel's radius is bounded below, so that the poles have a gradient too.
    const float parallel_squared = greater(glm::dot(east, east), 1e-8f);
    return {sphere_uv(unit(to_object * outward)),
            east / (2.0f * pi * sphere.radius * parallel_squared),
            glm::cross(outward, unit(east)) / (pi * sphere.radius)};
  }

  HOST_DEVICE Chart triangle_chart(int uv_set) const {
    const GeometryView& geometry = objects_.geometry;
    const View<const glm::vec2> uvs = uv_set == 0 ? geometry.first_uvs : geometry.later_uvs;
    const std::size_t first = uv_set < 2 ? 0 : (uv_set - 1) * geometry.positions.size();
    if (first >= uvs.size()) return {};
    const PlacedTriangle<features> triangle(geometry, hit_);
    const glm::uvec3 corners = triangle.corners();
    const glm::vec2 origin = uvs[first + corners.x];
    const glm::vec2 first_uv = uvs[first + corners.y] - origin;
    const glm::vec2 second_uv = uvs[first + corners.z] - origin;
    const WeightGradients weights(triangle);
    return {origin + hit_.u * first_uv + hit_.v * second_uv,
            first_uv.x * weights.second + second_uv.x * weights.third,
            first_uv.y * weights.second + second_uv.y * weights.third};
  }

  HOST_DEVICE Chart chart(const TextureMap& map) const {
    const Chart c =
        objects_.geometry.is_sphere(hit_.primitive) ? sphere_chart() : triangle_chart(map.uv_set);
    const glm::mat3x2& m = map.transform;
    return {m * glm::vec3(c.uv, 1.0f), m[0].x * c.u_gradient + m[1].x * c.v_gradient,
            m[0].y * c.u_gradient + m[1].y * c.v_gradient};
  }

  /// Inlined for each of a material's maps, this would be most of a kernel's code. Taking a copy
  /// lets the caller's state stay in registers.
  HOST_DEVICE_APART static glm::vec4 sample(MapSampler at, const TextureMap& map) {
    const Chart c = at.chart(map);
    return at.objects_.textures.sample(
        map, c.uv,
        {glm::dot(c.u_gradient, at.footprint_.across),
         glm::dot(c.v_gradient, at.footprint_.across)},
        {glm::dot(c.u_gradient, at.footprint_.up), glm::dot(c.v_gradient, at.footprint_.up)});
  }

  /// The file's tangent, or else the direction in which u grows while v stays.
  HOST_DEVICE glm::vec4 tangent(const TextureMap& map, glm::vec3 normal) const {
    const GeometryView& geometry = objects_.geometry;
    if (!geometry.tangents.empty() && !geometry.is_sphere(hit_.primitive)) {
      const PlacedTriangle<features> triangle(geometry, hit_);
      const glm::uvec3 corners = triangle.corners();
      const glm::vec4 given = interpolate(corner_weights(hit_), triangle.tangent(corners.x),
                                          triangle.tangent(corners.y), triangle.tangent(corners.z));
      if (given.w != 0.0f) return given;
    }
    const Chart c = chart(map);
    const glm::vec3 along = unit(glm::cross(c.v_gradient, normal));
    const float handedness = glm::dot(along, c.u_gradient) < 0.0f ? -1.0f : 1.0f;
    return {handedness * along, handedness};
  }

  const ObjectsView& objects_;
  Ray ray_;
  Hit hit_;
  Footprint footprint_;
};

}  // namespace shadecast
