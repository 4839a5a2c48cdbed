#include "asset/repair/point_spacing.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <glm/glm.hpp>

namespace shadecast {
namespace {

/// The fourth neighbour is one step away on a grid, and steadier than the first among random
/// points.
double fourth_neighbour_distance(const std::vector<glm::dvec3>& points, glm::dvec3 from) {
  std::array<double, 4> nearest{};
  nearest.fill(HUGE_VAL);
  for (const glm::dvec3& point : points) {
    double square = glm::dot(point - from, point - from);
    if (square >= nearest.back() || square == 0.0) continue;
    for (double& held : nearest) {
      if (square < held) std::swap(square, held);
    }
  }
  return std::sqrt(nearest.back());
}

}  // namespace

double radius_from_spacing(const std::vector<glm::dvec3>& points,
                           const std::optional<Bounds>& core) {
  Bounds bounds;
  for (const glm::dvec3& point : points) bounds.add(point);
  const double diagonal = glm::length(core && !core->is_empty() ? core->size() : bounds.size());
  if (!(diagonal > 0.0)) return 0.5;

  // The median of a few probes is close enough, and keeps the search linear.
  std::array<double, 31> distances{};
  tbb::parallel_for(std::size_t{0}, distances.size(), [&](std::size_t i) {
    const std::size_t probe = (2 * i + 1) * points.size() / (2 * distances.size());
    distances[i] = fourth_neighbour_distance(points, points[probe]);
  });
  std::sort(distances.begin(), distances.end());
  // Discs of 0.6 steps cover 95% of a grid. A 500th of the diagonal is a pixel at the default size.
  return std::clamp(0.6 * distances[distances.size() / 2], diagonal / 500.0, diagonal / 20.0);
}

}  // namespace shadecast
