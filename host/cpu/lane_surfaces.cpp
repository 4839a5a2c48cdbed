#include "cpu/lane_surfaces.h"

#include "kernel/raster/locate.h"

namespace shadecast {

IN_LANES void locate_all(const Camera& camera, SurfaceBatch& batch) {
  for_each_ray(camera, batch.count, [&](const Camera& own, int i) {
    const Ray ray = own.ray_through(batch.image_position.get(i));
    Hit hit;
    locate_on(batch.corners.get(i), own, batch.image_position.get(i), ray,
              batch.min_barycentric.get(i), hit);
    batch.shading.to_eye.set(i, -ray.direction);
    batch.distance.set(i, hit.distance);
    batch.barycentrics.set(i, {hit.u, hit.v});
  });
}

IN_LANES void find_surfaces(SurfaceBatch& batch) {
  for_each_lane(batch.count, [&](int i) {
    const Hit hit{.u = batch.barycentrics.get(i).x, .v = batch.barycentrics.get(i).y};
    batch.shading.surface.set(
        i, surface_on(batch.corners.get(i), batch.normals.get(i),
                      {.direction = -batch.shading.to_eye.get(i)}, hit, batch.side.get(i),
                      batch.winding.get(i), batch.magnitude.get(i)));
  });
}

IN_LANES void find_footprints(const Camera& camera, SurfaceBatch& batch) {
  for_each_ray(camera, batch.count, [&](const Camera& own, int i) {
    const BarycentricGradients gradients(batch.corners.get(i));
    MapSpot spot;
    spot.filter_over(
        Footprint(own, {.direction = -batch.shading.to_eye.get(i)}, {batch.distance.get(i)},
                  batch.shading.surface.get(i).face_normal, batch.filter_width.get(i)),
        gradients.second, gradients.third);
    batch.across.set(i, spot.across);
    batch.up.set(i, spot.up);
  });
}

}  // namespace shadecast
