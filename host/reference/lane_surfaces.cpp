#include "reference/lane_surfaces.h"

#include "raster/locate.h"

namespace shadecast {
namespace {

template <bool orthographic>
void find_with(Camera camera, bool filtered, SurfaceBatch& batch) {
  camera.orthographic = orthographic;
  for_each_lane(batch.count, [&](int i) {
    const Ray ray = camera.ray_through(batch.image_position.get(i));
    Hit hit;
    locate_on(batch.corners.get(i), camera, batch.image_position.get(i), ray,
              batch.least_weight.get(i), hit);
    batch.direction.set(i, ray.direction);
    batch.distance.set(i, hit.distance);
    batch.weights.set(i, {hit.u, hit.v});
  });
  for_each_lane(batch.count, [&](int i) {
    const Hit hit{.u = batch.weights.get(i).x, .v = batch.weights.get(i).y};
    batch.surface.set(i, surface_on(batch.corners.get(i), batch.normals.get(i),
                                    {.direction = batch.direction.get(i)}, hit, batch.side.get(i),
                                    batch.winding.get(i), batch.magnitude.get(i)));
  });
  if (!filtered) return;
  for_each_lane(batch.count, [&](int i) {
    const WeightGradients gradients(batch.corners.get(i));
    MapSpot spot;
    spot.filter_over(
        Footprint(camera, {.direction = batch.direction.get(i)}, {batch.distance.get(i)},
                  batch.surface.face_normal.get(i), batch.filter_width.get(i)),
        gradients.second, gradients.third);
    batch.across.set(i, spot.across);
    batch.up.set(i, spot.up);
  });
}

IN_LANES void find_in_lanes(const Camera& camera, bool filtered, SurfaceBatch& batch) {
  camera.orthographic ? find_with<true>(camera, filtered, batch)
                      : find_with<false>(camera, filtered, batch);
}

}  // namespace

void find_surfaces(const Camera& camera, bool filtered, SurfaceBatch& batch) {
  find_in_lanes(camera, filtered, batch);
}

}  // namespace shadecast
