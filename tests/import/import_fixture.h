#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "asset/pose.h"
#include "import/common/asset_fault.h"
#include "import/import.h"
#include "support/fails_with.h"
#include "support/scratch_folder.h"

namespace shadecast {

/// Imports files that a test writes into a folder of its own.
class ImportFixture : public testing::Test {
 protected:
  Asset import(const Path& name, std::string_view bytes) const {
    Asset asset = import_asset(folder.write(name, bytes), options);
    pose(asset);
    EXPECT_EQ(asset_fault(asset), "");
    return asset;
  }

  Mesh only_mesh(const Path& name, std::string_view bytes) const {
    const Asset asset = import(name, bytes);
    EXPECT_EQ(asset.meshes.size(), 1);
    return asset.meshes.at(0);
  }

  testing::AssertionResult refuses(const Path& name, std::string_view bytes,
                                   std::initializer_list<std::string_view> phrases) const {
    return fails_with([&] { import(name, bytes); }, phrases);
  }

  ScratchFolder folder;
  ImportOptions options;
};

inline bool has_repair(const Asset& asset, std::string_view kind) {
  return std::any_of(asset.repairs.begin(), asset.repairs.end(),
                     [&](const Repair& repair) { return repair.kind == kind; });
}

/// Seen from +Z. Negative for a clockwise triangle.
inline double signed_area(const Mesh& mesh, glm::uvec3 t) {
  const glm::dvec3 a = mesh.positions[t.x];
  return glm::cross(mesh.positions[t.y] - a, mesh.positions[t.z] - a).z / 2;
}

/// Equals a polygon's area only if no triangle overlaps another or lies outside.
inline double covered_area(const Mesh& mesh) {
  double area = 0;
  for (const glm::uvec3& t : mesh.triangles) area += std::abs(signed_area(mesh, t));
  return area;
}

/// Where a vertex of a part lies in the asset's space.
inline glm::dvec3 placed(const Asset& asset, std::size_t part, std::size_t vertex) {
  const Instance& instance = asset.instances.at(part);
  return instance.transform * glm::dvec4(asset.meshes[instance.mesh].positions.at(vertex), 1);
}

/// The default allows for a few roundings of floats below 10.
inline testing::AssertionResult is_near(glm::dvec3 found, glm::dvec3 expected,
                                        double error = 1e-5) {
  if (glm::distance(found, expected) <= error) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "found " << found.x << ", " << found.y << ", " << found.z;
}

inline std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(from)) != text.npos;
       text.remove_prefix(at + from.size())) {
    result.append(text.substr(0, at)).append(to);
  }
  return result.append(text);
}

inline glm::vec4 rgb(float red, float green, float blue, float white = 255) {
  return {red / white, green / white, blue / white, 1};
}

}  // namespace shadecast
