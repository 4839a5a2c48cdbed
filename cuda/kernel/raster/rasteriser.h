#pragma once

#include "kernel/raster/screen.h"
#include "kernel/raster/visibility_buffer.h"

// The software rasteriser: a primitive tests the samples near its own image.

namespace shadecast {

/// 1 / depth where the ray through an image position enters and leaves a sphere, or 0.
HOST_DEVICE inline glm::vec2 inverse_depth_through(const Camera& camera, glm::vec2 position,
                                                   const Sphere& sphere) {
  const Ray ray = camera.ray_through(position);
  float entry = 1.0f, exit = 1.0f;
  if (!meets(ray, sphere, entry, exit)) return glm::vec2(0.0f);
  return {1.0f / camera.depth_of(ray, {entry}), 1.0f / camera.depth_of(ray, {exit})};
}

/// Writes primitives of one view into its visibility buffer. `FetchMax` is as in
/// `VisibilityBuffer::add_opaque`.
template <class FetchMax>
struct Rasteriser {
  const ObjectsView& objects;
  const Camera& camera;
  const SamplePattern& pattern;
  VisibilityBuffer visibility;

  HOST_DEVICE PixelBox box_of(const ScreenTriangle& shape) const {
    return shape.within({visibility.first, visibility.last}, cover_reach(pattern));
  }

  HOST_DEVICE PixelBox box_of(const Projection& projection, const Sphere& sphere) const {
    glm::vec2 low, high;
    projection.bound(sphere, low, high);
    return PixelBox(visibility.first, visibility.last).near(low, high, cover_reach(pattern));
  }

  /// Calls `cover(entry)` with the side that the camera sees, unless that is culled.
  template <class Cover>
  HOST_DEVICE void with_entry(std::uint32_t primitive, const ScreenTriangle& shape,
                              Cover cover) const {
    const Triangle& triangle = objects.geometry.triangles[primitive];
    const Material& material = objects.materials[objects.part_materials[triangle.part]];
    with_entry(primitive, shape, material, triangle.flipped != 0, cover);
  }

  template <class Cover>
  HOST_DEVICE static void with_entry(std::uint32_t primitive, const ScreenTriangle& shape,
                                     const Material& material, bool flipped, Cover cover) {
    const bool back = (shape.twice_area() > 0.0f) != flipped;
    if (!(back & material.culled)) cover(PrimitiveKey(material, primitive, back));
  }

  HOST_DEVICE void cover(const ScreenTriangle& shape, const PrimitiveKey& entry,
                         PixelBox box) const {
    for_each_sample(box, [&](std::uint32_t place, glm::vec2 at) {
      const EdgeWeights<float> weights = shape.weights(at.x, at.y);
      if (weights.cover()) add(place, entry, shape.inverse_depth(weights, camera.orthographic));
    });
  }

  HOST_DEVICE void cover_sphere(std::uint32_t primitive, PixelBox box) const {
    const GeometryView& geometry = objects.geometry;
    const Sphere sphere = geometry.spheres[geometry.sphere_index(primitive)];
    const Material& material =
        objects.materials[objects.part_materials[geometry.flat_part(primitive)]];
    for_each_sample(box, [&](std::uint32_t place, glm::vec2 at) {
      const glm::vec2 inverse_depth = inverse_depth_through(camera, at, sphere);
      if (inverse_depth.x > 0.0f) add_sphere(place, material, primitive, inverse_depth);
    });
  }

  /// A miss adds nothing.
  HOST_DEVICE void add_sphere(std::uint32_t place, const Material& material,
                              std::uint32_t primitive, glm::vec2 inverse_depth) const {
    const VisibilityKey met = -VisibilityKey{inverse_depth.x > 0.0f};
    const VisibilityKey front = PrimitiveKey(material, primitive, false).key(inverse_depth.x) & met;
    if (is_opaque(material)) return visibility.add_opaque(place, front, FetchMax{});
    visibility.add_layer(place, front, FetchMax{});
    if (material.culled) return;
    visibility.add_layer(place, PrimitiveKey(material, primitive, true).key(inverse_depth.y) & met,
                         FetchMax{});
  }

  /// One loop, so that a warp runs as long as its largest box and no longer.
  template <class Visit>
  HOST_DEVICE void for_each_sample(PixelBox box, Visit visit) const {
    if (box.empty()) return;
    const auto each_pixel = [&](auto visit_pixel) {
      const float left = box.columns.first, right = box.columns.last, bottom = box.rows.last;
      const int skipped =
          (visibility.last.x - visibility.first.x - box.columns.size()) * visibility.samples;
      std::uint32_t first = visibility.slot(box.columns.first, box.rows.first);
      for (glm::vec2 corner(left, box.rows.first); corner.y < bottom;) {
        visit_pixel(first, corner);
        first += visibility.samples;
        if (++corner.x < right) continue;
        corner = {left, corner.y + 1.0f};
        first += skipped;
      }
    };
    if (visibility.samples == 1) {
      return each_pixel(
          [&](std::uint32_t first, glm::vec2 corner) { visit(first, corner + 0.5f); });
    }
    each_pixel([&](std::uint32_t first, glm::vec2 corner) {
      NOT_UNROLLED
      for (int i = 0; i < visibility.samples; ++i) visit(first + i, corner + pattern.from_table(i));
    });
  }

 private:
  HOST_DEVICE void add(std::uint32_t place, const PrimitiveKey& entry, float inverse_depth) const {
    entry.opaque() ? visibility.add_opaque(place, entry.key(inverse_depth), FetchMax{})
                   : visibility.add_layer(place, entry.key(inverse_depth), FetchMax{});
  }
};

}  // namespace shadecast
