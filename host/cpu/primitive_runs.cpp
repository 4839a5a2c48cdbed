#include "cpu/primitive_runs.h"

#include <algorithm>

#include "cpu/parallel.h"

namespace shadecast {

PrimitiveRun::PrimitiveRun(const GeometryView& geometry, std::uint32_t first, std::uint32_t last)
    : first_(first), last_(last) {
  const std::uint32_t end = std::clamp<std::size_t>(geometry.triangles.size(), first, last);
  corners_.reserve(end - first);
  while (triangles_end() < end) add_meshlet(geometry, end);
  coordinates_.shrink_to_fit();
}

void PrimitiveRun::add_meshlet(const GeometryView& geometry, std::uint32_t end) {
  std::uint32_t vertices[Meshlet::max_vertices];
  std::size_t count = 0;
  // Where the last vertex of each hash went. One that is pushed out is only copied twice.
  std::uint8_t places[1024] = {};
  const auto place_of = [&](std::uint32_t vertex) {
    std::uint8_t& place = places[vertex * 2654435761U >> 22];
    vertices[count] = vertex;
    place = vertices[place] == vertex ? place : count;
    count += place == count ? 1 : 0;
    return place;
  };
  const std::uint32_t first = triangles_end(), part = geometry.triangles[first].part;
  while (triangles_end() < end && count + 3 <= Meshlet::max_vertices) {
    const Triangle& triangle = geometry.triangles[triangles_end()];
    if (triangle.part != part) break;
    corners_.push_back({place_of(triangle.corners.x), place_of(triangle.corners.y),
                        place_of(triangle.corners.z), triangle.flipped != 0});
  }
  sizes_.push_back({part, triangles_end() - first, static_cast<std::uint32_t>(count)});
  coordinates_.resize(coordinates_.size() + 3 * count);
  float* x = coordinates_.data() + coordinates_.size() - 3 * count;
  for (std::size_t i = 0; i < count; ++i) {
    const glm::vec3 position = geometry.positions[vertices[i]];
    x[i] = position.x, x[count + i] = position.y, x[2 * count + i] = position.z;
  }
}

std::vector<PrimitiveRun> split_into_runs(const GeometryView& geometry) {
  constexpr std::size_t min_run = 1 << 15, max_runs = 32;
  const std::size_t count = geometry.primitive_count();
  std::vector<PrimitiveRun> runs(std::clamp<std::size_t>(count / min_run, 1, max_runs));
  in_parallel(runs.size(), 1, [&](std::size_t i) {
    runs[i] = PrimitiveRun(geometry, count * i / runs.size(), count * (i + 1) / runs.size());
  });
  return runs;
}

}  // namespace shadecast
