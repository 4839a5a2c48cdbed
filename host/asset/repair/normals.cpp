#include "asset/repair/normals.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "asset/repair/weld.h"
#include "asset/vertices.h"

namespace shadecast {
namespace {

constexpr std::uint32_t unset = 0xffffffff;

/// cos(30.01 degrees). The margin puts all of a 12-sided prism's edges on one side of the limit.
constexpr float cos_crease = 0.86594f;
/// Faces that differ only by rounding still share their vertices.
constexpr float cos_coplanar = 0.999999f;

/// Groups the corners around each position into smooth fans. Files repeat positions at texture
/// seams, and STL does so for every triangle. Corner c belongs to triangle c / 3.
class Fans {
 public:
  explicit Fans(const Mesh& mesh)
      : mesh_(mesh),
        welded_(weld(mesh.positions)),
        face_normals_(mesh.triangles.size()),
        angles_(mesh.triangles.size()),
        leaders_(3 * mesh.triangles.size()),
        sums_(leaders_.size(), glm::vec3(0.0f)) {
    tbb::parallel_for(std::size_t{0}, mesh.triangles.size(), [&](std::size_t i) { measure(i); });

    std::vector<std::uint32_t> ends(mesh.positions.size() + 1, 0), corners(leaders_.size());
    for (std::uint32_t c = 0; c < corners.size(); ++c) ++ends[position_of(c, 0) + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    for (std::uint32_t c = 0; c < corners.size(); ++c) corners[ends[position_of(c, 0)]++] = c;

    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, mesh.positions.size()), [&](auto range) {
      std::vector<std::uint64_t> spokes;
      for (std::size_t i = range.begin(); i < range.end(); ++i) {
        const std::uint32_t begin = i == 0 ? 0 : ends[i - 1];
        gather(std::span(corners).subspan(begin, ends[i] - begin), spokes);
      }
    });
  }

  /// One corner that stands for the whole fan.
  std::uint32_t leader(std::uint32_t corner) const { return leaders_[corner]; }

  glm::vec3 normal(std::uint32_t corner) const {
    const glm::vec3 sum = sums_[leaders_[corner]];
    const float length = glm::length(sum);
    if (length > 1e-12f) return sum / length;
    // A triangle without area is never hit, so any direction will do.
    const glm::vec3 face = face_normals_[corner / 3];
    return face != glm::vec3(0.0f) ? face : glm::vec3(0.0f, 0.0f, 1.0f);
  }

 private:
  std::uint32_t position_of(std::uint32_t corner, int step) const {
    return welded_[mesh_.triangles[corner / 3][(corner + step) % 3]];
  }

  void measure(std::size_t triangle) {
    const glm::uvec3 corners = mesh_.triangles[triangle];
    const glm::dvec3 ab = mesh_.positions[corners.y] - mesh_.positions[corners.x];
    const glm::dvec3 ac = mesh_.positions[corners.z] - mesh_.positions[corners.x];
    const glm::dvec3 across = glm::cross(ab, ac);
    const double area = glm::length(across);
    face_normals_[triangle] = angles_[triangle] = glm::vec3(0.0f);
    if (!(area > 0.0 && std::isfinite(area))) return;
    face_normals_[triangle] = across / area;
    // From each angle's cotangent, which does not depend on the units.
    constexpr float right_angle = 1.57079633f;
    const float a = right_angle - std::atan(static_cast<float>(glm::dot(ab, ac) / area));
    const float b = right_angle - std::atan(static_cast<float>(glm::dot(ab, ab - ac) / area));
    angles_[triangle] = {a, b, std::max(2.0f * right_angle - a - b, 0.0f)};
  }

  std::uint32_t find(std::uint32_t corner) {
    while (leaders_[corner] != corner) corner = leaders_[corner] = leaders_[leaders_[corner]];
    return corner;
  }

  /// Joins the corners at one position across their soft edges, then sums each fan's face normals,
  /// weighted by angle (Thürmer and Wüthrich 1998).
  void gather(std::span<const std::uint32_t> corners, std::vector<std::uint64_t>& spokes) {
    spokes.clear();
    for (const std::uint32_t corner : corners) {
      leaders_[corner] = corner;
      spokes.push_back(std::uint64_t{position_of(corner, 1)} << 32 | corner);
      spokes.push_back(std::uint64_t{position_of(corner, 2)} << 32 | corner);
    }
    std::sort(spokes.begin(), spokes.end());
    // Doubled faces put four on an edge. Looking no further than 8 keeps the work linear.
    constexpr std::size_t max_on_an_edge = 8;
    for (std::size_t i = 1; i < spokes.size(); ++i) {
      for (std::size_t back = 1; back <= std::min(i, max_on_an_edge); ++back) {
        if (spokes[i - back] >> 32 != spokes[i] >> 32) break;
        const std::uint32_t a = spokes[i], b = spokes[i - back];
        if (glm::dot(face_normals_[a / 3], face_normals_[b / 3]) <
            (mesh_.flat ? cos_coplanar : cos_crease))
          continue;
        const std::uint32_t joined = find(b);
        leaders_[find(a)] = joined;
      }
    }
    for (const std::uint32_t corner : corners) {
      const std::uint32_t fan = find(corner);
      leaders_[corner] = fan;
      sums_[fan] += angles_[corner / 3][corner % 3] * face_normals_[corner / 3];
    }
  }

  const Mesh& mesh_;
  std::vector<std::uint32_t> welded_;
  std::vector<glm::vec3> face_normals_;
  std::vector<glm::vec3> angles_;
  std::vector<std::uint32_t> leaders_;
  std::vector<glm::vec3> sums_;
};

}  // namespace

void complete_normals(Mesh& mesh) {
  const std::size_t count = mesh.positions.size();
  mesh.normals.resize(count, glm::vec3(0.0f));
  std::vector<bool> lacking(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double length = glm::length(glm::dvec3(mesh.normals[i]));
    lacking[i] = !(length > 0.0 && std::isfinite(length));
    mesh.normals[i] = lacking[i] ? glm::dvec3(0.0) : glm::dvec3(mesh.normals[i]) / length;
  }
  if (std::count(lacking.begin(), lacking.end(), true) == 0) return;

  // A vertex keeps its place for the first fan that uses it, and is copied for the others.
  const Fans fans(mesh);
  std::vector<std::uint32_t> fan_of_vertex(count, unset), originals;
  std::vector<std::uint32_t> copy_of_fan(3 * mesh.triangles.size(), unset);
  std::vector<glm::vec3> normals = std::exchange(mesh.normals, {});
  for (std::uint32_t corner = 0; corner < copy_of_fan.size(); ++corner) {
    std::uint32_t& vertex = mesh.triangles[corner / 3][corner % 3];
    if (!lacking[vertex]) continue;
    const std::uint32_t fan = fans.leader(corner);
    if (fan_of_vertex[vertex] == unset) {
      fan_of_vertex[vertex] = fan;
      normals[vertex] = fans.normal(corner);
    }
    if (fan_of_vertex[vertex] == fan) continue;
    if (copy_of_fan[fan] == unset || originals[copy_of_fan[fan]] != vertex) {
      copy_of_fan[fan] = originals.size();
      originals.push_back(vertex);
      normals.push_back(fans.normal(corner));
    }
    vertex = count + copy_of_fan[fan];
  }
  for_each_attribute(mesh, [&](auto& values) {
    values.reserve(count + originals.size());
    for (const std::uint32_t original : originals) values.push_back(values[original]);
  });
  mesh.normals = std::move(normals);
}

std::size_t turn_flipped_normals(Mesh& mesh) {
  if (mesh.normals.empty()) return 0;
  const std::size_t count = mesh.positions.size();
  std::vector<std::uint32_t> turned, originals;
  std::size_t triangles = 0;
  double area = 0.0, flipped_area = 0.0;
  for (glm::uvec3& c : mesh.triangles) {
    const std::vector<glm::dvec3>& p = mesh.positions;
    const glm::dvec3 face = glm::cross(p[c.y] - p[c.x], p[c.z] - p[c.x]);
    const glm::dvec3 given(mesh.normals[c.x] + mesh.normals[c.y] + mesh.normals[c.z]);
    const double size = glm::length(face);
    area += size;
    // More than 120 degrees off. Foliage often has normals that lie across its faces on purpose.
    if (!(glm::dot(face, given) < -0.5 * size * glm::length(given))) continue;
    ++triangles;
    flipped_area += size;
    // A vertex may also serve a face that it suits, so the turned one is a copy.
    turned.resize(count, unset);
    for (int i = 0; i < 3; ++i) {
      if (turned[c[i]] == unset) {
        turned[c[i]] = count + originals.size();
        originals.push_back(c[i]);
      }
      c[i] = turned[c[i]];
    }
  }
  for_each_attribute(mesh, [&](auto& values) {
    values.reserve(count + originals.size());
    for (const std::uint32_t original : originals) values.push_back(values[original]);
  });
  for (std::size_t i = count; i < mesh.positions.size(); ++i) {
    mesh.normals[i] = -mesh.normals[i];
    if (!mesh.tangents.empty()) mesh.tangents[i].w = -mesh.tangents[i].w;
  }
  return flipped_area >= 0.01 * area ? triangles : 0;
}

}  // namespace shadecast
