#include "cpu/band_passes.h"

namespace shadecast {

template void draw_picture<traced_features>(const Band&);

void solve_surfels(const SceneView& scene, const EmbreeScene& tree, std::span<Surfel> surfels,
                   std::size_t first) {
  for (Surfel& surfel : surfels) {
    surfel = solve_surfel<traced_features>(scene, EmbreeTracer{tree}, first++);
  }
}

void pool_surfel(const SceneView& scene, const EmbreeScene& tree, int round, Surfel& surfel) {
  pool_bounce<traced_features>(scene, EmbreeTracer{tree}, round, surfel);
}

}  // namespace shadecast
