#include <gtest/gtest.h>

#include <cmath>

#include "asset/repair/repair.h"
#include "asset/repair/tangents.h"

namespace shadecast {
namespace {

class Tangents : public testing::Test {
 protected:
  Tangents() {
    material.normal_map.texture = 0;
    // Two triangles that face +z and share the edge from the origin to (0, 1).
    mesh.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-1, 1, 0}};
    mesh.normals.assign(4, {0, 0, 1});
    mesh.uvs[0] = {{0, 0}, {1, 0}, {0, 1}, {-1, 1}};
    mesh.triangles = {{0, 1, 2}, {0, 2, 3}};
    mesh.material = 0;
  }

  Mesh repaired() const {
    Asset asset{.meshes = {mesh}, .instances = {Instance{}}, .materials = {{.values = material}}};
    repair(asset, "asset");
    EXPECT_TRUE(asset.repairs.empty());
    return asset.meshes[0];
  }

  void expect_corner(int triangle, int corner, glm::vec4 expected) const {
    const Mesh result = repaired();
    const glm::vec4 tangent = result.tangents.at(result.triangles[triangle][corner]);
    constexpr float rounding = 1e-6f;
    for (int i = 0; i < 4; ++i) {
      EXPECT_NEAR(tangent[i], expected[i], rounding) << triangle << ", " << corner << ", " << i;
    }
  }

  Mesh mesh;
  Material material;
};

TEST_F(Tangents, FollowUInThePlaneOfTheNormal) {
  EXPECT_EQ(repaired().tangents, std::vector(4, glm::vec4(1, 0, 0, 1)));
  // +x less its part along (0.6, 0, 0.8) is (0.64, 0, -0.48).
  mesh.normals[1] = {0.6f, 0, 0.8f};
  expect_corner(0, 1, {0.8f, 0, -0.6f, 1});
}

TEST_F(Tangents, AreWeightedByAngleAndWeldedAcrossEqualVertices) {
  // On the second triangle u = 5x and v = x + y, so v stays the same along (1, -1).
  mesh.uvs[0][3] = {-5, 0};
  // At the origin the first triangle has twice the angle, and the UVs' scale does not count.
  const glm::vec3 sum = 2.0f * glm::vec3(1, 0, 0) + glm::vec3(1, -1, 0) / std::sqrt(2.0f);
  const glm::vec4 expected(glm::normalize(sum), 1);
  expect_corner(0, 0, expected);

  mesh.positions.push_back(mesh.positions[0]);
  mesh.normals.push_back(mesh.normals[0]);
  mesh.uvs[0].push_back(mesh.uvs[0][0]);
  mesh.triangles[1].x = 4;
  expect_corner(0, 0, expected);
  expect_corner(1, 0, expected);
  // A hard edge keeps them apart.
  mesh.normals[4] = {0, 0.6f, 0.8f};
  expect_corner(0, 0, {1, 0, 0, 1});
}

TEST_F(Tangents, SplitTheSeamOfMirroredUvs) {
  // u = |x|. On the left, -1 * cross(+z, -x) is +y, where v grows.
  mesh.uvs[0][3] = {1, 1};
  const Mesh result = repaired();
  ASSERT_EQ(result.positions.size(), 6);
  for (int corner = 0; corner < 3; ++corner) {
    expect_corner(0, corner, {1, 0, 0, 1});
    expect_corner(1, corner, {-1, 0, 0, -1});
    const std::uint32_t before = mesh.triangles[1][corner], after = result.triangles[1][corner];
    EXPECT_EQ(result.positions.at(after), mesh.positions[before]);
    EXPECT_EQ(result.uvs[0].at(after), mesh.uvs[0][before]);
  }
}

TEST_F(Tangents, AreBorrowedOrZeroWhereUvsHaveNoArea) {
  mesh.uvs[0][3] = {0, 2};
  expect_corner(1, 0, {1, 0, 0, 1});
  expect_corner(1, 2, glm::vec4(0));
  mesh.uvs[0].assign(4, {0.5f, 0.5f});
  EXPECT_EQ(repaired().tangents, std::vector(4, glm::vec4(0)));
}

TEST_F(Tangents, UseTheUvSetOfTheMap) {
  // The second set is turned by a right angle: u = y, v = -x.
  mesh.uvs[1] = {{0, 0}, {0, -1}, {1, 0}, {1, 1}};
  material.normal_map = {};
  material.coat_normal_map = {.texture = 0, .uv_set = 1};
  expect_corner(0, 0, {0, 1, 0, 1});
}

TEST_F(Tangents, AreComputedOnlyWhereLacking) {
  mesh.tangents.assign(4, {0, 1, 0, 1});
  EXPECT_EQ(repaired().tangents, mesh.tangents);
  mesh.tangents.clear();
  material.normal_map.uv_set = 1;
  EXPECT_TRUE(repaired().tangents.empty());
  material.normal_map = {};
  EXPECT_TRUE(repaired().tangents.empty());
}

TEST_F(Tangents, ThatOpposeTheUvsAreRepaired) {
  mesh.tangents.assign(4, {1, 0, 0, -1});
  Asset asset{.meshes = {mesh}, .instances = {Instance{}}, .materials = {{.values = material}}};
  repair(asset, "asset");
  EXPECT_EQ(asset.meshes[0].tangents, std::vector(4, glm::vec4(1, 0, 0, 1)));
  ASSERT_EQ(asset.repairs.size(), 1U);
  EXPECT_EQ(asset.repairs[0].kind, opposed_tangents);
  // A scene that computes all tangents has no use for that repair.
  EXPECT_TRUE(with_computed_tangents(asset)->repairs.empty());
}

TEST_F(Tangents, ThatAreMirroredWithTheUvsAreKept) {
  // u = -x, so the tangent is -X, and the bitangent +Y is minus cross(normal, tangent).
  for (glm::vec2& uv : mesh.uvs[0]) uv.x = -uv.x;
  mesh.tangents.assign(4, {-0.8f, 0.6f, 0, -1});
  EXPECT_EQ(repaired().tangents, mesh.tangents);
}

TEST_F(Tangents, OfAFileGiveWayOnRequest) {
  mesh.tangents.assign(4, {0, 1, 0, 1});
  const Asset asset{.meshes = {repaired()}, .materials = {{.values = material}}};
  const auto computed = with_computed_tangents(asset);
  ASSERT_NE(computed, nullptr);
  EXPECT_EQ(computed->meshes[0].tangents, std::vector(4, glm::vec4(1, 0, 0, 1)));
  EXPECT_EQ(with_computed_tangents(*computed), nullptr);
}

}  // namespace
}  // namespace shadecast
