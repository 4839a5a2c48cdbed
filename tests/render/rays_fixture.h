#pragma once

#include <random>

#include "render/render_fixture.h"

namespace shadecast {

/// Each ray is a camera of one pixel, so these tests reach a real GPU's traversal too.
class Rays : public RenderTest {
 protected:
  float uniform(float low, float high) {
    return std::uniform_real_distribution(low, high)(random_);
  }
  glm::vec3 in_cube() { return {uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)}; }
  std::size_t below(std::size_t count) { return random_() % count; }

  static void add_triangle(Geometry& geometry, glm::vec3 a, glm::vec3 b, glm::vec3 c) {
    const auto first = static_cast<std::uint32_t>(geometry.positions.size());
    geometry.positions.insert(geometry.positions.end(), {a, b, c});
    geometry.triangles.push_back({{first, first + 1, first + 2}, first / 3, 0});
  }

  /// Makes each primitive a part of its own, so that the id pass names it.
  static void complete(Geometry& geometry) {
    for (const glm::vec3 position : geometry.positions)
      geometry.bounds = merged(geometry.bounds, position);
    for (const Sphere& s : geometry.spheres) {
      geometry.bounds = merged(geometry.bounds, Box{s.center - s.radius, s.center + s.radius});
      geometry.sphere_parts.push_back(geometry.triangles.size() + geometry.sphere_parts.size());
    }
    geometry.normals.resize(geometry.positions.size(), {0, 0, 1});
    geometry.parts.resize(geometry.triangles.size() + geometry.spheres.size());
  }

  /// The primitive that each ray hits, or Hit::none.
  std::vector<std::uint32_t> cast(const Geometry& geometry, const std::vector<Ray>& rays) {
    renderer->set_geometry(std::make_shared<Geometry>(geometry));
    renderer->set_look(
        std::make_shared<Look>(Look{.part_materials = Vector<std::uint32_t>(geometry.parts.size()),
                                    .materials = {Material{}}}));
    std::vector<Camera> cameras;
    cameras.reserve(rays.size());
    for (const Ray& ray : rays) {
      cameras.push_back({ray.origin, {}, {}, ray.direction, {}, {}, true, 0.0f, {0, 0}, {1, 1}});
    }
    renderer->draw(cameras, {.width = 1, .height = 1, .samples = 1}, {Pass::id}, {});
    std::vector<std::uint32_t> ids(rays.size());
    std::memcpy(ids.data(), renderer->pixels(Pass::id).data(), 4 * ids.size());
    for (std::uint32_t& id : ids) --id;
    return ids;
  }

 private:
  std::mt19937 random_{7};
};

}  // namespace shadecast
