#include "import/common/triangulator.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "import/common/ear_clipping.h"

namespace shadecast {
namespace {

using Positions = std::vector<glm::dvec3>;

bool precedes(const glm::dvec3& a, const glm::dvec3& b) {
  return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
}

/// Rotates `ring` to the least sequence of positions, in linear time even where positions repeat.
void rotate_to_least(std::vector<unsigned>& ring, const Positions& positions) {
  const std::size_t size = ring.size();
  const auto at = [&](std::size_t i) { return positions[ring[i < size ? i : i - size]]; };
  std::size_t first = 0;
  std::size_t second = 1;
  for (std::size_t same = 0; first < size && second < size && same < size;) {
    if (at(first + same) == at(second + same)) {
      ++same;
      continue;
    }
    // No start within the stretch that lost can be the least.
    (precedes(at(first + same), at(second + same)) ? second : first) += same + 1;
    if (first == second) ++second;
    same = 0;
  }
  std::rotate(ring.begin(), ring.begin() + std::min(first, second), ring.end());
}

/// Twice the vector area (Newell's normal), from offsets to the first corner.
glm::dvec3 area_normal(const Positions& offsets) {
  glm::dvec3 normal(0);
  for (std::size_t i = 2; i < offsets.size(); ++i) normal += glm::cross(offsets[i - 1], offsets[i]);
  return normal;
}

/// Along the diagonal that lies inside, or along the shorter one if both do.
void split_quad(const Positions& p, glm::dvec3 normal, std::vector<glm::uvec3>& pieces) {
  const auto is_convex = [&](int i) {
    return glm::dot(glm::cross(p[i] - p[(i + 3) % 4], p[(i + 1) % 4] - p[i]), normal) > 0;
  };
  const bool even_fits = is_convex(1) && is_convex(3);
  const bool odd_fits = is_convex(0) && is_convex(2);
  const bool even =
      even_fits == odd_fits ? glm::distance(p[0], p[2]) <= glm::distance(p[1], p[3]) : even_fits;
  pieces.emplace_back(0, 1, even ? 2 : 3);
  pieces.emplace_back(even ? 0 : 1, 2, 3);
}

/// Drops the axis nearest to the normal, which rounds nothing, and leaves it counter-clockwise.
void flatten(const Positions& offsets, glm::dvec3 normal, std::vector<glm::dvec2>& outline) {
  const glm::dvec3 size = glm::abs(normal);
  const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
  int u = (axis + 1) % 3;
  int v = (axis + 2) % 3;
  if (normal[axis] < 0) std::swap(u, v);
  outline.clear();
  for (const glm::dvec3& offset : offsets) outline.emplace_back(offset[u], offset[v]);
}

}  // namespace

void Triangulator::split(std::span<const unsigned> corners, Mesh& mesh) {
  const Positions& positions = mesh.positions;
  forward_.assign(corners.begin(), corners.end());
  backward_.assign(corners.rbegin(), corners.rend());
  rotate_to_least(forward_, positions);
  rotate_to_least(backward_, positions);
  const bool reversed = std::lexicographical_compare(
      backward_.begin(), backward_.end(), forward_.begin(), forward_.end(),
      [&](unsigned a, unsigned b) { return precedes(positions[a], positions[b]); });
  const std::vector<unsigned>& ring = reversed ? backward_ : forward_;

  offsets_.clear();
  for (const unsigned corner : ring) offsets_.push_back(positions[corner] - positions[ring[0]]);
  const glm::dvec3 normal = area_normal(offsets_);
  const double area = glm::length(normal);

  pieces_.clear();
  if (ring.size() == 4) {
    split_quad(offsets_, normal, pieces_);
  } else if (area == 0 || !std::isfinite(area)) {
    // Without a plane there is no inside.
    for (unsigned i = 2; i < ring.size(); ++i) pieces_.emplace_back(0, i - 1, i);
  } else {
    flatten(offsets_, normal, outline_);
    if (!clip_ears(outline_, pieces_)) {
      source_.repair("tangled polygon",
                     "a face crosses itself or is too intricate, so its triangles may overlap");
    }
  }
  for (const glm::uvec3& piece : pieces_) {
    mesh.triangles.emplace_back(ring[piece.x], ring[reversed ? piece.z : piece.y],
                                ring[reversed ? piece.y : piece.z]);
  }
}

}  // namespace shadecast
