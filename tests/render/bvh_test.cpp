#include <algorithm>

#include "gpu/bvh/builder.h"
#include "gpu/bvh/traverse.h"
#include "gpu/device/gpus.h"
#include "render/rays_fixture.h"

namespace shadecast {
namespace {

using Tree = Rays;
ON_CUDA(Tree);

Hit brute_force(const Geometry& geometry, const Ray& ray) {
  Hit best;
  const ShearedRay sheared(ray);
  std::uint32_t primitive = 0;
  const auto keep = [&](const Hit& hit) { best = !best || precedes(hit, best) ? hit : best; };
  const std::vector<glm::vec3>& p = geometry.positions;
  for (std::size_t i = 0; i < p.size(); i += 3) {
    intersect_leaf({p[i], primitive, p[i + 1], primitive, p[i + 2], BvhLeaf::triangle}, ray,
                   sheared, keep);
    ++primitive;
  }
  for (const Sphere& s : geometry.spheres) {
    intersect_leaf({s.center, primitive, glm::vec3(s.radius), primitive, {}, BvhLeaf::sphere}, ray,
                   sheared, keep);
    ++primitive;
  }
  return best;
}

TEST_P(Tree, FindsWhatBruteForceFinds) {
  int hits = 0, differing = 0;
  for (const int count : {1, 2, 3, 4, 7, 32, 33, 100, 257, 600, 600, 600}) {
    Geometry geometry;
    std::vector<glm::vec3> targets;
    for (int i = 0; i < count; ++i) {
      constexpr float sizes[] = {1e-6f, 1e-3f, 0.05f, 0.1f, 0.2f, 0.2f, 0.5f};
      const float size = i % 97 == 5 ? 1e4f : sizes[below(std::size(sizes))];
      const glm::vec3 a = in_cube(), b = a + size * in_cube(), c = a + size * in_cube();
      const std::size_t kind = below(8), copies = below(5) == 0 ? 3 : 1;
      targets.push_back((a + b + c) / 3.0f);
      for (std::size_t copy = 0; copy < copies; ++copy) {
        if (kind < 2) geometry.spheres.push_back({a, size / 2});
        if (kind == 2) add_triangle(geometry, a, a, copy == 0 ? b : a);
        if (kind == 3) add_triangle(geometry, a, {b.x, b.y, a.z}, {c.x, c.y, a.z});
        if (kind > 3) add_triangle(geometry, a, b, c);
      }
    }
    complete(geometry);
    std::vector<Ray> rays;
    for (int i = 0; i < 2000; ++i) {
      const glm::vec3 target = targets[below(targets.size())];
      const glm::vec3 direction = i % 4 == 0 ? glm::mat3(-1.0f)[i % 3] : glm::normalize(in_cube());
      rays.push_back({target - uniform(0.01f, 3.0f) * direction, direction});
    }
    const std::vector<std::uint32_t> found = cast(geometry, rays);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      hits += found[i] != Hit::none ? 1 : 0;
      differing += found[i] != brute_force(geometry, rays[i]).primitive ? 1 : 0;
    }
  }
  EXPECT_GT(hits, 12'000);
  // A real GPU fuses multiply-adds, which moves a ray by as much as the smallest primitives
  // measure.
  const bool same_arithmetic = survey_gpus().gpus[0].compute_capability == 0;
  EXPECT_LE(differing, same_arithmetic ? 0 : hits / 100);
}

TEST_P(Tree, DeepestTreeFitsTheStack) {
  // One sphere splits off at each bit of the Morton code, and many share the last cell.
  Geometry geometry;
  geometry.spheres.assign(4096, {glm::vec3(0.0f), 1e-9f});
  for (int bit = 0; bit < 63; ++bit) {
    geometry.spheres.push_back({glm::mat3(std::ldexp(1.5f, -1 - bit / 3))[bit % 3], 1e-9f});
  }
  Stream stream(0);
  DeviceBuffer<Sphere> spheres;
  GeometryView view;
  view.spheres = spheres.upload(stream, geometry.spheres);
  DeviceBuffer<std::uint32_t> parts;
  view.sphere_parts = parts.zeros(stream, geometry.spheres.size());
  BvhBuilder builder;
  PinnedBuffer pinned;
  const std::span<const BvhNode> nodes = pinned.download(
      stream, builder.build(stream, view, {glm::vec3(0.0f), glm::vec3(1.0f)}).nodes);
  std::size_t leaves = 0;
  const std::function<int(NodeLink)> depth = [&](NodeLink link) {
    leaves += link < 0 ? 1 : 0;
    return link < 0 ? 0
                    : 1 + std::max(depth(nodes[link].children[0]), depth(nodes[link].children[1]));
  };
  // The code's 63 bits, then 12 to number the 4096. No index has more than 31.
  EXPECT_EQ(depth(nodes.back().children[0]), 63 + 12);
  EXPECT_EQ(leaves, geometry.spheres.size());

  // Grown until they overlap, they make a ray keep a node from every level.
  for (Sphere& sphere : geometry.spheres) sphere.radius = 2.0f;
  complete(geometry);
  geometry.bounds = {glm::vec3(0.0f), glm::vec3(1.0f)};
  const Ray ray{glm::vec3(-5.0f), glm::normalize(glm::vec3(1.0f))};
  EXPECT_NE(cast(geometry, {ray})[0], Hit::none);
}

}  // namespace
}  // namespace shadecast
