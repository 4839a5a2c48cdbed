#include "bench/models.h"

#include <random>
#include <unordered_map>

#include "asset/repair/repair.h"
#include "asset/vertices.h"
#include "scene/viewpoint.h"

namespace shadecast {
namespace {

Asset asset_of(Mesh mesh) {
  Asset asset{.meshes = {std::move(mesh)}, .instances = {Instance{}}};
  repair(asset, "generated model");
  return asset;
}

void subdivide(Mesh& mesh) {
  std::unordered_map<std::uint64_t, std::uint32_t> midpoints;
  const auto midpoint = [&](std::uint32_t a, std::uint32_t b) {
    const auto [entry, added] = midpoints.try_emplace(
        std::uint64_t{std::min(a, b)} << 32 | std::max(a, b), mesh.positions.size());
    if (added) {
      for_each_attribute(mesh, [&]<class T>(std::vector<T>& values) {
        values.push_back((values[a] + values[b]) / T(2));
      });
    }
    return entry->second;
  };
  std::vector<glm::uvec3> triangles;
  for (const glm::uvec3 t : mesh.triangles) {
    const glm::uvec3 m{midpoint(t.x, t.y), midpoint(t.y, t.z), midpoint(t.z, t.x)};
    triangles.insert(triangles.end(), {{t.x, m.x, m.z}, {m.x, t.y, m.y}, {m.z, m.y, t.z}, m});
  }
  mesh.triangles = std::move(triangles);
}

}  // namespace

Asset bumpy_ball(int rings) {
  Mesh mesh;
  const std::uint32_t around = 2 * rings;
  for (int ring = 0; ring <= rings; ++ring) {
    for (std::uint32_t i = 0; i < around; ++i) {
      const glm::dvec3 d = orbit_direction(360.0 * i / around, 180.0 * ring / rings - 90.0);
      const double bumps = std::sin(5.0 * d.x) * std::sin(4.0 * d.y + 1.0) * std::cos(6.0 * d.z);
      mesh.positions.push_back(d * (1.0 + 0.3 * bumps) * glm::dvec3(0.6, 0.7, 1.0));
      if (ring == 0) continue;
      const std::uint32_t here = ring * around + i, next = ring * around + (i + 1) % around;
      mesh.triangles.emplace_back(here - around, next - around, next);
      mesh.triangles.emplace_back(here - around, next, here);
    }
  }
  return asset_of(std::move(mesh));
}

Asset random_spheres(std::size_t count) {
  // The standard fixes this engine's output, but not that of its distributions.
  std::mt19937 random(1);
  const auto coordinate = [&] { return std::ldexp(random(), -31) - 1.0; };
  Mesh mesh{.points = true, .radii = std::vector(count, std::cbrt(0.02f / count))};
  while (mesh.positions.size() < count) {
    const glm::dvec3 center{coordinate(), coordinate(), coordinate()};
    if (glm::length(center) < 1.0) mesh.positions.push_back(center);
  }
  return asset_of(std::move(mesh));
}

Asset subdivided(Asset asset, int times, const Limits& limits) {
  double triangles = 0;
  for (const Mesh& mesh : asset.meshes) triangles += mesh.triangles.size();
  limits.triangles.require(std::ldexp(triangles, 2 * times), "--subdivide");
  for (Mesh& mesh : asset.meshes) {
    for (int i = 0; i < times; ++i) subdivide(mesh);
  }
  return asset;
}

}  // namespace shadecast
