#include "asset/surface/surface_samples.h"

#include <algorithm>
#include <numbers>
#include <span>

namespace shadecast {
namespace {

double area_of(const Sphere& sphere) {
  return 4.0 * std::numbers::pi * sphere.radius * sphere.radius;
}

double area_of(const Geometry& geometry, const Triangle& triangle, const MeshInstance* instance) {
  const glm::dvec3 a = geometry.position(triangle.corners.x, instance),
                   b = geometry.position(triangle.corners.y, instance),
                   c = geometry.position(triangle.corners.z, instance);
  return glm::length(glm::cross(b - a, c - a)) / 2.0;
}

template <class Visit>
void for_each_sphere(const SampledSurface& surface, Visit visit) {
  const Geometry& geometry = surface.geometry;
  for (std::size_t i = 0; i < geometry.spheres.size(); ++i) {
    if (surface.holds(geometry.sphere_parts[i], {geometry.spheres[i].center})) visit(i);
  }
}

template <class Visit>
void for_each_triangle(const SampledSurface& surface, Visit visit) {
  const Geometry& geometry = surface.geometry;
  geometry.for_each_run([&](const SharedMesh& run, const MeshInstance* instance) {
    for (std::uint32_t i = 0; i < run.triangle_count; ++i) {
      const Triangle& triangle = geometry.triangles[run.first_triangle + i];
      const auto corner = [&](int k) { return geometry.position(triangle.corners[k], instance); };
      if (surface.holds(instance != nullptr ? instance->part : triangle.part,
                        {corner(0), corner(1), corner(2)}))
        visit(triangle, instance);
    }
  });
}

glm::vec4 nearest_texel(const Look& look, const TextureMap& map, glm::vec2 uv) {
  const TextureImage& image = look.textures[map.texture];
  uv = map.transform * glm::vec3(uv, 1.0f);
  const TextureSampler sampler = map.sampler();
  const int x = floor_to_int(reduced(uv.x, sampler.wrap_u) * image.width);
  const int y = floor_to_int(reduced(1.0f - uv.y, sampler.wrap_v) * image.height);
  const std::size_t row = wrapped(y, image.height, sampler.wrap_v);
  const Rgba8 texel = (*image.texels)[row * image.width + wrapped(x, image.width, sampler.wrap_u)];
  const glm::vec4 color = glm::vec4(texel.r, texel.g, texel.b, texel.a) / 255.0f;
  return image.srgb ? glm::vec4(srgb_to_linear(color), color.a) : color;
}

/// A place on a primitive, in render space.
struct Spot {
  glm::vec3 position;
  std::uint32_t part;
  glm::vec3 normal{0.0f};
  glm::vec4 color{1.0f};
  std::array<glm::vec2, max_uv_sets> uvs{};
};

Spot on_triangle(const Geometry& geometry, const Triangle& triangle, const MeshInstance* instance,
                 Random& random) {
  // The root makes the density even (Turk 1990).
  const double root = std::sqrt(random.next()), share = random.next();
  const glm::vec3 weights(1.0 - root, root * share, root * (1.0 - share));
  const auto blend = [&](const auto& values) {
    return weights.x * values[triangle.corners.x] + weights.y * values[triangle.corners.y] +
           weights.z * values[triangle.corners.z];
  };
  Spot spot{blend(geometry.positions), triangle.part};
  if (instance != nullptr) spot = {instance->place(spot.position), instance->part};
  const glm::dvec3 a = geometry.position(triangle.corners.x, instance),
                   b = geometry.position(triangle.corners.y, instance),
                   c = geometry.position(triangle.corners.z, instance);
  const bool is_reversed =
      (triangle.flipped != 0) != (instance != nullptr && instance->mirrored != 0);
  spot.normal = glm::normalize(is_reversed ? glm::cross(c - a, b - a) : glm::cross(b - a, c - a));
  if (!geometry.colors.empty()) spot.color = blend(geometry.colors);
  if (!geometry.first_uvs.empty()) spot.uvs[0] = blend(geometry.first_uvs);
  for (std::size_t set = 1, first = 0; first < geometry.later_uvs.size();
       ++set, first += geometry.positions.size()) {
    spot.uvs[set] = blend(std::span(geometry.later_uvs).subspan(first));
  }
  return spot;
}

Spot on_sphere(const Geometry& geometry, std::size_t index, Random& random) {
  const double height = 2.0 * random.next() - 1.0, angle = 2.0 * std::numbers::pi * random.next();
  const double parallel = std::sqrt(1.0 - height * height);
  const glm::vec3 outward(parallel * std::cos(angle), height, parallel * std::sin(angle));
  const Sphere sphere = geometry.spheres[index];
  Spot spot{sphere.center + sphere.radius * outward, geometry.sphere_parts[index], outward};
  if (!geometry.sphere_colors.empty()) spot.color = geometry.sphere_colors[index];
  spot.uvs.fill(sphere_uv(unit(glm::mat3(geometry.parts[spot.part].to_object) * outward)));
  return spot;
}

void add_point(const Look& look, bool linear, const Spot& spot, std::vector<SurfacePoint>& points) {
  const Material& material = look.materials[look.part_materials[spot.part]];
  const TextureMap& map = material.color_map;
  glm::vec4 color = material.color * spot.color;
  if (map) color *= nearest_texel(look, map, spot.uvs[map.uv_set]);
  if (const TextureMap& opacity = material.opacity_map) {
    color.a *= nearest_texel(look, opacity, spot.uvs[opacity.uv_set])[opacity.channel];
  }
  const bool is_cut_out =
      material.alpha_mode == AlphaMode::mask
          ? color.a < material.alpha_cutoff
          : material.alpha_mode == AlphaMode::blend && nearest_byte(color.a) == 0;
  points.push_back({spot.position, spot.normal, to_bytes(color, linear), is_cut_out});
}

}  // namespace

std::vector<SurfacePoint> sample_surface(const SampledSurface& surface, bool linear, int count,
                                         Random& random) {
  const Geometry& geometry = surface.geometry;
  double total = 0.0;
  for_each_triangle(surface, [&](const Triangle& triangle, const MeshInstance* instance) {
    total += area_of(geometry, triangle, instance);
  });
  for_each_sphere(surface, [&](std::size_t i) { total += area_of(geometry.spheres[i]); });

  // One point in each equal share of the area, which needs no table of the primitives.
  std::vector<SurfacePoint> points;
  points.reserve(count);
  double passed = 0.0;
  const auto cover = [&](double area, const auto& make_spot) {
    passed += area;
    while (std::ssize(points) < count && (points.size() + 0.5) * total < passed * count)
      add_point(surface.look, linear, make_spot(), points);
  };
  for_each_triangle(surface, [&](const Triangle& triangle, const MeshInstance* instance) {
    cover(area_of(geometry, triangle, instance),
          [&] { return on_triangle(geometry, triangle, instance, random); });
  });
  for_each_sphere(surface, [&](std::size_t i) {
    cover(area_of(geometry.spheres[i]), [&] { return on_sphere(geometry, i, random); });
  });
  return points;
}

}  // namespace shadecast
