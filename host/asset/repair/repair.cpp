#include "asset/repair/repair.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "asset/bounds.h"
#include "asset/repair/core.h"
#include "asset/repair/normals.h"
#include "asset/repair/point_spacing.h"
#include "asset/repair/tangents.h"
#include "asset/vertices.h"
#include "io/error.h"

namespace shadecast {
namespace {

struct Tally {
  std::size_t tangents = 0;
  std::size_t triangles = 0;
  std::size_t strays = 0;
  std::size_t points = 0;
  std::size_t stray_points = 0;
  std::size_t flipped = 0;
  std::size_t attributes = 0;
  std::size_t invisible_colors = 0;
};

template <class Vector>
bool is_finite(const Vector& v) {
  return v * typename Vector::value_type(0) == Vector(0);
}

std::size_t drop_non_finite_triangles(Mesh& mesh) {
  return std::erase_if(mesh.triangles, [&](glm::uvec3 corners) {
    return !is_finite(mesh.positions[corners.x]) || !is_finite(mesh.positions[corners.y]) ||
           !is_finite(mesh.positions[corners.z]);
  });
}

/// A triangle without area shows nothing, but one far from the rest would decide the framing.
std::size_t drop_stray_triangles(Mesh& mesh) {
  const std::vector<glm::dvec3>& p = mesh.positions;
  const auto is_collapsed = [&](glm::uvec3 c) {
    return p[c.x] == p[c.y] || p[c.y] == p[c.z] || p[c.z] == p[c.x];
  };
  if (std::none_of(mesh.triangles.begin(), mesh.triangles.end(), is_collapsed)) return 0;
  Bounds solid;
  for (const glm::uvec3 c : mesh.triangles) {
    for (int i = 0; i < 3 && !is_collapsed(c); ++i) solid.add(p[c[i]]);
  }
  const auto is_near = [&](std::uint32_t i) {
    return glm::distance(p[i], solid.center()) <= solid.longest_side();
  };
  return std::erase_if(mesh.triangles, [&](glm::uvec3 c) {
    return is_collapsed(c) && !(is_near(c.x) && is_near(c.y) && is_near(c.z));
  });
}

void drop_unused_vertices(Mesh& mesh) {
  std::vector<std::uint32_t> new_index(mesh.positions.size(), 0);
  for (const glm::uvec3 corners : mesh.triangles) {
    new_index[corners.x] = new_index[corners.y] = new_index[corners.z] = 1;
  }
  if (std::find(new_index.begin(), new_index.end(), 0) == new_index.end()) return;
  keep_vertices(mesh, [&](std::size_t vertex) { return new_index[vertex] != 0; });
  std::exclusive_scan(new_index.begin(), new_index.end(), new_index.begin(), 0U);
  for (glm::uvec3& c : mesh.triangles) c = {new_index[c.x], new_index[c.y], new_index[c.z]};
}

std::size_t drop_non_finite_points(Mesh& mesh) {
  const std::size_t count = mesh.positions.size();
  std::vector<bool> usable(count);
  for (std::size_t i = 0; i < count; ++i) usable[i] = is_finite(mesh.positions[i]);
  keep_vertices(mesh, [&](std::size_t point) { return usable[point]; });
  return count - mesh.positions.size();
}

template <class Vector>
std::size_t replace_non_finite(std::vector<Vector>& values, Vector substitute) {
  std::size_t count = 0;
  for (Vector& value : values) {
    if (is_finite(value)) continue;
    value = substitute;
    ++count;
  }
  return count;
}

void repair_colors(Mesh& mesh, Tally& tally) {
  tally.attributes += replace_non_finite(mesh.colors, glm::vec4(1.0f));
  float least = 1.0f, most = 0.0f;
  for (glm::vec4& color : mesh.colors) {
    color = glm::clamp(color, 0.0f, 1.0f);
    least = std::min(least, color.a);
    most = std::max(most, color.a);
  }
  // Outside glTF, which says what alpha means, scanners write zero for "unused".
  if (!mesh.colors.empty() && mesh.srgb_colors && most == 0.0f) {
    for (glm::vec4& color : mesh.colors) color.a = 1.0f;
    tally.invisible_colors += mesh.colors.size();
  } else {
    mesh.translucent_colors = least < 1.0f;
  }
}

void give_radii(Mesh& mesh) {
  const auto lacking = [](float radius) { return !(radius > 0.0f && std::isfinite(radius)); };
  mesh.radii.resize(mesh.positions.size());
  if (std::none_of(mesh.radii.begin(), mesh.radii.end(), lacking)) return;
  const auto radius = static_cast<float>(radius_from_spacing(mesh.positions, mesh.core));
  std::replace_if(mesh.radii.begin(), mesh.radii.end(), lacking, radius);
}

}  // namespace

void repair(Asset& asset, std::string_view name, const Limits& limits) {
  Tally tally;
  const bool has_surfaces =
      std::ranges::any_of(asset.meshes, [](const Mesh& mesh) { return !mesh.triangles.empty(); });
  for (Mesh& mesh : asset.meshes) {
    if (mesh.points) {
      tally.points += drop_non_finite_points(mesh);
      tally.stray_points += set_aside_stray_points(mesh);
      // A few loose vertices beside a mesh are left over from modelling.
      if (has_surfaces && mesh.radii.empty() && mesh.positions.size() < 40) mesh.core = Bounds{};
      give_radii(mesh);
    } else {
      tally.triangles += drop_non_finite_triangles(mesh);
      if (!mesh.deformed) tally.strays += drop_stray_triangles(mesh);
      tally.flipped += turn_flipped_normals(mesh);
      drop_unused_vertices(mesh);
      tally.attributes += replace_non_finite(mesh.normals, glm::vec3(0.0f));
      complete_normals(mesh);
    }
    for (auto& uvs : mesh.uvs) tally.attributes += replace_non_finite(uvs, glm::vec2(0.0f));
    tally.attributes += replace_non_finite(mesh.tangents, glm::vec4(0.0f));
    repair_colors(mesh, tally);
    if (mesh.material < 0) continue;
    const Material& material = asset.materials[mesh.material].values;
    if (has_opposed_tangents(mesh, material)) {
      tally.tangents += std::exchange(mesh.tangents, {}).size();
    }
    complete_tangents(mesh, material);
  }

  const auto note = [&](std::size_t count, const char* kind, const char* what) {
    if (count > 0) asset.repairs.push_back({kind, fmt::format("{} {}", count, what)});
  };
  note(tally.triangles, "non-finite triangles", "dropped");
  note(tally.strays, "stray triangles", "without area dropped");
  // In a clip they stay, so that a part has one id in every frame.
  if (!asset.moment)
    note(std::erase_if(asset.instances, std::mem_fn(&Instance::is_hidden)), "hidden parts",
         "scaled to nothing dropped");
  note(tally.points, "non-finite points", "dropped");
  note(tally.stray_points, "stray points", "lie far from the rest");
  note(tally.flipped, "flipped normals", "triangles had them turned");
  note(tally.tangents, opposed_tangents, "vertices had theirs computed from the UVs");
  note(tally.attributes, "non-finite attributes", "reset");
  note(tally.invisible_colors, "zero vertex alpha", "vertices made opaque");
  set_aside_clear_surfaces(asset, limits);

  if (std::all_of(asset.instances.begin(), asset.instances.end(), [&](const Instance& instance) {
        return asset.meshes[instance.mesh].positions.empty();
      })) {
    throw Error("{}: nothing to draw: no triangle or point has finite coordinates and a size",
                name);
  }
}

}  // namespace shadecast
