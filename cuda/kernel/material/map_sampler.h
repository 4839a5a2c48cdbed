#pragma once

#include "kernel/geometry/surface.h"
#include "kernel/material/map_readers.h"

namespace shadecast {

HOST_DEVICE inline float channel(const TextureMap& map, glm::vec4 texel) {
  return map.channel == 0   ? texel.r
         : map.channel == 1 ? texel.g
         : map.channel == 2 ? texel.b
                            : texel.a;
}

/// A shading normal under a normal map's texel. `side` is -1 for a hit from behind.
HOST_DEVICE inline glm::vec3 bent_normal(glm::vec3 normal, float side, glm::vec4 tangent,
                                         glm::vec4 texel, float scale) {
  const glm::vec3 front = side * normal;
  const glm::vec3 x = unit(glm::vec3(tangent) - front * glm::dot(front, glm::vec3(tangent)));
  const glm::vec3 y = glm::cross(front, x) * (tangent.w < 0.0f ? -1.0f : 1.0f);
  const glm::vec3 bent = 2.0f * glm::vec3(texel) - 1.0f;
  return side * unit_or(scale * (bent.x * x + bent.y * y) + bent.z * front, front);
}

/// Reads a material's maps and the vertex colour at one hit.
template <Features features, class Reader = DefaultReader<features>>
class MapSampler {
 public:
  /// Reads the finest mipmap level.
  HOST_DEVICE MapSampler(const ObjectsView& objects, const Ray& ray, const Hit& hit)
      : objects_(objects), ray_(ray), hit_(hit) {
    if (objects.textures.textures.empty()) return;
    spot_ = objects.geometry.is_sphere(hit.primitive) ? MapSpot{Hit::none, sphere_chart().uv}
                                                      : MapSpot{hit.primitive, {hit.u, hit.v}};
  }

  HOST_DEVICE MapSampler(const ObjectsView& objects, const Ray& ray, const Hit& hit, MapSpot spot)
      : objects_(objects), ray_(ray), hit_(hit), spot_(spot) {}

  HOST_DEVICE void filter_over(const Footprint& footprint) {
    const Chart c = spot_.triangle == Hit::none ? sphere_chart() : barycentric_chart();
    spot_.filter_over(footprint, c.u_gradient, c.v_gradient);
  }

  /// Reads at these places too, which are in sides of the footprint, to the right and down.
  HOST_DEVICE void supersample(const SampleTaps& in_image) {
    SampleTaps& taps = reader_.taps;
    taps.count = in_image.count;
    for (int i = 0; i < max_sharing_samples; ++i) {
      taps.offsets[i] = tap_offset(in_image.offsets[i], spot_.across, spot_.up);
    }
  }

  HOST_DEVICE const MapSpot& spot() const { return spot_; }

  /// White where there is no map.
  HOST_DEVICE glm::vec4 color(const TextureMap& map) const {
    return map ? reader_.color(objects_, map, spot_) : glm::vec4(1.0f);
  }

  /// Unfiltered.
  HOST_DEVICE float alpha(const TextureMap& map) const {
    return map ? read_alpha(objects_, map, spot_.triangle, spot_.at) : 1.0f;
  }

  HOST_DEVICE float number(const TextureMap& map) const {
    return map ? channel(map, reader_.data(objects_, map, spot_)) : 1.0f;
  }

  /// Two numbers, which often share a texel.
  HOST_DEVICE glm::vec2 numbers(const TextureMap& first, const TextureMap& second) const {
    if (!first || !first.reads_as(second)) return {number(first), number(second)};
    const glm::vec4 texel = reader_.data(objects_, first, spot_);
    return {channel(first, texel), channel(second, texel)};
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
    if (!Reader::bends_normals || !map) return normal;
    const float side = hit_.back ? -1.0f : 1.0f;
    return bent_normal(normal, side, tangent(map, side * normal),
                       reader_.data(objects_, map, spot_), scale);
  }

  /// The file's tangent, or else the direction in which u grows while v stays.
  HOST_DEVICE glm::vec4 tangent(const TextureMap& map, glm::vec3 normal) const {
    const GeometryView& geometry = objects_.geometry;
    if (!geometry.tangents.empty() && !geometry.is_sphere(hit_.primitive)) {
      const PlacedTriangle<features> triangle(geometry, hit_);
      const glm::uvec3 corners = triangle.corners();
      const glm::vec4 given = interpolate(barycentrics(hit_), triangle.tangent(corners.x),
                                          triangle.tangent(corners.y), triangle.tangent(corners.z));
      if (given.w != 0.0f) return given;
    }
    const Chart c = chart(map);
    const glm::vec3 along = unit(glm::cross(c.v_gradient, normal));
    const float handedness = glm::dot(along, c.u_gradient) < 0.0f ? -1.0f : 1.0f;
    return {handedness * along, handedness};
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
    const float parallel_squared = max(glm::dot(east, east), 1e-8f);
    return {sphere_uv(unit(to_object * outward)),
            east / (2.0f * pi * sphere.radius * parallel_squared),
            glm::cross(outward, unit(east)) / (pi * sphere.radius)};
  }

  /// With a triangle's barycentrics as its coordinates.
  HOST_DEVICE Chart barycentric_chart() const {
    const BarycentricGradients weights(
        PlacedTriangle<features>(objects_.geometry, hit_).positions());
    return {{hit_.u, hit_.v}, weights.second, weights.third};
  }

  HOST_DEVICE Chart chart(const TextureMap& map) const {
    const Chart c = spot_.triangle == Hit::none ? sphere_chart() : barycentric_chart();
    const glm::mat3x2 m = to_texture(objects_.geometry, map, spot_.triangle);
    return {m * glm::vec3(c.uv, 1.0f), m[0].x * c.u_gradient + m[1].x * c.v_gradient,
            m[0].y * c.u_gradient + m[1].y * c.v_gradient};
  }

  const ObjectsView& objects_;
  Ray ray_;
  Hit hit_;
  MapSpot spot_;
  Reader reader_;
};

}  // namespace shadecast
