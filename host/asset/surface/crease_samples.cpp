#include <algorithm>
#include <bit>

#include "asset/surface/surface_samples.h"

namespace shadecast {
namespace {

struct Face {
  glm::vec3 corners[3];
  glm::vec3 normal;
};

/// The side of a face that runs from one corner to the next.
struct HalfEdge {
  std::uint64_t key;  ///< Equal for equal ends, since files split their vertices at creases.
  std::uint32_t face;
  std::uint32_t corner;

  auto operator<=>(const HalfEdge&) const = default;
};

struct Crease {
  glm::vec3 from, to, normal;
};

std::uint64_t hash_of(glm::vec3 position) {
  std::uint64_t hash = 0;
  for (int i = 0; i < 3; ++i) {
    const auto bits = std::bit_cast<std::uint32_t>(position[i] + 0.0f);  // -0 + 0 is 0.
    hash = scrambled(hash + bits + 1);
  }
  return hash;
}

/// The direction in which the face leaves its edge. Unlike its normal, this ignores the winding.
glm::dvec3 into_face(const Face& face, std::uint32_t corner) {
  const glm::dvec3 from = face.corners[corner], to = face.corners[(corner + 1) % 3];
  return glm::normalize(glm::cross(
      glm::cross(to - from, glm::dvec3(face.corners[(corner + 2) % 3]) - from), to - from));
}

std::vector<Crease> find_creases(const SampledSurface& surface) {
  std::vector<Face> faces;
  std::vector<HalfEdge> edges;
  surface.geometry.for_each_triangle([&](const Hit& hit, glm::vec3 a, glm::vec3 b, glm::vec3 c) {
    const glm::dvec3 normal =
        glm::cross(glm::dvec3(b) - glm::dvec3(a), glm::dvec3(c) - glm::dvec3(a));
    if (!surface.holds(hit.part, {a, b, c}) || normal == glm::dvec3(0.0)) return;
    const std::uint64_t hashes[] = {hash_of(a), hash_of(b), hash_of(c)};
    for (std::uint32_t i = 0; i < 3; ++i)
      edges.push_back(
          {hashes[i] + hashes[(i + 1) % 3], static_cast<std::uint32_t>(faces.size()), i});
    faces.push_back({{a, b, c}, glm::normalize(hit.back ? -normal : normal)});
  });
  std::ranges::sort(edges);

  // The cosine is -1 across a flat edge, and 1 between the two sides of a double-sided sheet.
  constexpr double cos_30_degrees = 0.866, folded_flat = 0.9999;
  std::vector<Crease> creases;
  for (std::size_t first = 0, next = 1; first < edges.size(); first = next++) {
    const Face& face = faces[edges[first].face];
    const std::uint32_t corner = edges[first].corner;
    for (bool is_found = false; next < edges.size() && edges[next].key == edges[first].key;
         ++next) {
      const Face& other = faces[edges[next].face];
      const double cosine = glm::dot(into_face(face, corner), into_face(other, edges[next].corner));
      if (is_found || !(cosine > -cos_30_degrees && cosine < folded_flat)) continue;
      is_found = true;
      creases.push_back({face.corners[corner], face.corners[(corner + 1) % 3],
                         unit_or(face.normal + other.normal, face.normal)});
    }
  }
  return creases;
}

}  // namespace

std::vector<SurfacePoint> sample_creases(const SampledSurface& surface, int count, Random& random) {
  const std::vector<Crease> creases = find_creases(surface);
  const auto length_of = [](const Crease& crease) -> double {
    return glm::distance(crease.from, crease.to);
  };
  double total = 0.0, passed = 0.0;
  for (const Crease& crease : creases) total += length_of(crease);
  std::vector<SurfacePoint> points;
  for (const Crease& crease : creases) {
    passed += length_of(crease);
    while (std::ssize(points) < count && (points.size() + 0.5) * total < passed * count) {
      const auto share = static_cast<float>(random.next());
      points.push_back({crease.from + share * (crease.to - crease.from), crease.normal});
    }
  }
  return points;
}

}  // namespace shadecast
