#include "batch/sidecars/geometry_files.h"

#include "asset/surface/surface_ply.h"
#include "asset/surface/surface_samples.h"
#include "image/encode.h"
#include "session/views/conventions.h"

namespace shadecast {
namespace {

/// So that any leading rows are spread evenly too. std::shuffle differs between libraries.
void shuffle(std::vector<SurfacePoint>& points, Random& random) {
  for (std::size_t left = points.size(); left > 1; --left)
    std::swap(points[left - 1], points[static_cast<std::size_t>(random.next() * left)]);
}

template <class Row>
std::string npy_of(const char* type, std::span<const SurfacePoint> points, Row row_of) {
  std::vector<decltype(row_of(points[0]))> rows;
  rows.reserve(points.size());
  for (const SurfacePoint& point : points) rows.push_back(row_of(point));
  return encode_npy(type, {rows.size(), 3}, std::as_bytes(std::span(rows)));
}

}  // namespace

std::string mesh_ply(const Scene& scene, std::size_t parts, bool z_up) {
  const glm::dmat3 to_world = to_file_world(z_up);
  return surface_as_ply(*scene.shapes.geometry, parts, [&](glm::dvec3 position) {
    return to_world * scene.shapes.space.to_scene(position);
  });
}

std::string points_npz(const Scene& scene, std::size_t parts, bool z_up, int count, Random random) {
  const RenderSpace& space = scene.shapes.space;
  const Bounds& visible = scene.shapes.visible;
  const double margin = 0.01 * visible.longest_side();  // For rounding, with room to spare.
  SampledSurface shown{
      *scene.shapes.geometry,
      *scene.look,
      parts,
      {space.from_scene(visible.low - margin), space.from_scene(visible.high + margin)}};
  const auto sample_all = [&] { return sample_surface(shown, scene.image.linear, count, random); };
  std::vector<SurfacePoint> surface = sample_all();
  if (surface.empty()) {
    // Every triangle reaches beyond what shows, as those of a small decal on a large quad do.
    shown.bounds = Bounds::everywhere();
    surface = sample_all();
  }
  if (surface.empty())
    throw Error("{}: it has no visible area, so no points can be sampled", scene.name);
  std::vector<SurfacePoint> sharp = sample_creases(shown, count, random);
  // Loaders expect as many rows from a smooth shape.
  const bool has_creases = !sharp.empty();
  if (!has_creases) sharp = sample_all();
  shuffle(surface, random);
  shuffle(sharp, random);

  const glm::dmat3 to_world = to_file_world(z_up);
  const auto position = [&](const SurfacePoint& point) {
    return glm::vec3(to_world * space.to_scene(point.position));
  };
  const auto normal = [&](const SurfacePoint& point) { return glm::mat3(to_world) * point.normal; };
  const auto color = [](const SurfacePoint& point) {
    return std::array{point.color.r, point.color.g, point.color.b};
  };
  const std::pair<std::string, std::string> arrays[] = {
      {"points", npy_of("<f4", surface, position)},
      {"normals", npy_of("<f4", surface, normal)},
      {"colors", npy_of("|u1", surface, color)},
      {"sharp_points", npy_of("<f4", sharp, position)},
      {"sharp_normals", npy_of("<f4", sharp, normal)},
      {"has_sharp_edges", encode_npy("|b1", {}, std::as_bytes(std::span(&has_creases, 1)))}};
  return encode_npz(arrays);
}

}  // namespace shadecast
