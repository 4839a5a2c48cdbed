#include "kernel/scene/raster_choice.h"

#include <algorithm>

#include "kernel/raster/screen.h"

namespace shadecast {
namespace {

// Costs on a CPU, in units of one triangle that covers nothing.
constexpr double row_cost = 1.0, sample_cost = 0.6, sphere_factor = 3.0, ray_cost = 24.0;

/// Calls `visit(item, weight)` for at most 32,768 items that stand for all.
template <class Item, class Visit>
void for_some(const Vector<Item>& items, const Visit& visit) {
  const std::size_t stride = items.size() >> 15 | 1;
  for (std::size_t i = 0; i < items.size(); i += stride) visit(items[i], 1.0 * stride);
}

}  // namespace

RasterChoice::RasterChoice(const Geometry& geometry) : bounds_(geometry.bounds) {
  const std::size_t count = geometry.triangles.size() + geometry.spheres.size();
  if (!geometry.meshes.empty() || count > max_rasterised_primitives) return;
  primitives_ = count;
  for_some(geometry.triangles, [&](const Triangle& triangle, double weight) {
    const glm::vec3 corner = geometry.positions[triangle.corners.x];
    const glm::vec3 a = geometry.positions[triangle.corners.y] - corner;
    const glm::vec3 b = geometry.positions[triangle.corners.z] - corner;
    area_ += weight * 0.25 * glm::length(glm::cross(a, b));
    height_ += weight * 0.5 * max(glm::length(a), glm::length(b));
  });
  for_some(geometry.spheres, [&](const Sphere& sphere, double weight) {
    area_ += weight * sphere_factor * pi * sphere.radius * sphere.radius;
    height_ += weight * 2.0 * sphere.radius;
  });
}

VisibilityBuffer RasterChoice::buffer_for(const Look& look, const Camera& camera,
                                          int samples) const {
  if (primitives_ == 0.0 || look.shaders || samples > SamplePattern::table_size) return {};
  if (glm::max(camera.last.x, camera.last.y) > widest_screen) return {};
  const Projection projection(camera);
  float nearest = far_away, farthest = 0.0f;
  for (int i = 0; i < 8; ++i) {
    const glm::vec3 corner = glm::mix(bounds_.low, bounds_.high, glm::bvec3(i & 1, i & 2, i & 4));
    const glm::vec3 at = absolute(projection(corner));
    if (!(at.x < widest_screen && at.y < widest_screen)) return {};
    nearest = min(nearest, glm::dot(corner - camera.position, camera.forward));
    farthest = max(farthest, glm::dot(corner - camera.position, camera.forward));
  }
  // Nothing needs clipping then, and a large triangle's depth keeps its digits at the far end.
  if (!(16.0f * nearest > farthest)) return {};

  const bool layered = !std::ranges::all_of(look.materials, is_opaque);
  const glm::dvec2 size = camera.last - camera.first;
  const double rays = size.x * size.y * samples;
  const glm::dvec2 pixel =
      camera.pixel_size * (camera.orthographic ? 1.0f : std::sqrt(nearest * farthest));
  const double cost = primitives_ + row_cost * height_ / pixel.y +
                      sample_cost * samples * area_ / (pixel.x * pixel.y);
  if (cost > ray_cost * rays || rays * (layered ? 1 + buffered_layers : 1) > max_keys) return {};
  return {nullptr, camera.first, camera.last, samples, layered};
}

}  // namespace shadecast
