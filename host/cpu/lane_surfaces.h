#pragma once

#include "cpu/lane_batch.h"

namespace shadecast {

/// Rays, and the places that they hit.
struct SurfaceBatch {
  int count = 0;

  // What is given of a triangle, as `locate_on` and `surface_on` take it.
  Lanes<glm::vec2> image_position;
  Lanes<Corners> corners, normals;
  Lanes<float> side, winding, magnitude, min_barycentric, filter_width;

  // What is found.
  ShadingPoints<LaneBatch> shading;
  Lanes<float> distance;
  Lanes<glm::vec2> barycentrics, across, up;  ///< As in `MapSpot`.
};

/// The directions, distances and barycentrics of camera rays.
void locate_all(const Camera& camera, SurfaceBatch& batch);
void find_surfaces(SurfaceBatch& batch);
void find_footprints(const Camera& camera, SurfaceBatch& batch);

}  // namespace shadecast
