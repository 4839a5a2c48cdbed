#pragma once

#include "cpu/lanes.h"
#include "kernel/material/map_spot.h"

namespace shadecast {

template <>
struct Lanes<Corners> {
  Lanes<glm::vec3> a, b, c;

  Corners get(int i) const { return {a.get(i), b.get(i), c.get(i)}; }
  void set(int i, const Corners& v) { a.set(i, v.a), b.set(i, v.b), c.set(i, v.c); }
};

template <>
struct Lanes<Surface> {
  Lanes<glm::vec3> position, face_normal, normal;
  Lanes<float> uncertainty;

  Surface get(int i) const {
    return {position.get(i), face_normal.get(i), normal.get(i), uncertainty.get(i)};
  }
  void set(int i, const Surface& v) {
    position.set(i, v.position), face_normal.set(i, v.face_normal), normal.set(i, v.normal);
    uncertainty.set(i, v.uncertainty);
  }
};

/// Rays, and the places that they hit.
struct SurfaceBatch {
  int count = 0;

  // What is given of a triangle, as `locate_on` and `surface_on` take it.
  Lanes<glm::vec2> image_position;
  Lanes<Corners> corners, normals;
  Lanes<float> side, winding, magnitude, min_barycentric, filter_width;

  // What is found.
  Lanes<glm::vec3> direction;
  Lanes<float> distance;
  Lanes<Surface> surface;
  Lanes<glm::vec2> weights, across, up;  ///< As in `MapSpot`.
};

/// The directions, distances and weights of camera rays.
void locate_all(const Camera& camera, SurfaceBatch& batch);
void find_surfaces(SurfaceBatch& batch);
void find_footprints(const Camera& camera, SurfaceBatch& batch);

}  // namespace shadecast
