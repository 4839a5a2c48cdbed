#include "cpu/lane_shading.h"

namespace shadecast {

IN_LANES void shade_lanes(const SceneView& scene, const Camera& camera, const LaneBatch& batch,
                          Model model, const Lanes<Reflectance>& reflectance,
                          ShadingPoints<LaneBatch>& points) {
  shade_classic<traced_features>(scene, camera, LaneBatch(batch), model, reflectance, points);
}

IN_LANES void shade_lanes(const SceneView& scene, const Camera& camera, const LaneBatch& batch,
                          PbrPoints<LaneBatch, DirectAmbient>& pbr,
                          ShadingPoints<LaneBatch>& points) {
  PbrShading<traced_features, LaneBatch, DirectAmbient>(scene, camera, LaneBatch(batch), pbr,
                                                        points)
      .shade();
}

IN_LANES void shade_lanes(const SceneView& scene, const Camera& camera, const LaneBatch& batch,
                          PbrPoints<LaneBatch, BakedAmbient>& pbr,
                          ShadingPoints<LaneBatch>& points) {
  PbrShading<traced_features, LaneBatch, BakedAmbient>(scene, camera, LaneBatch(batch), pbr, points)
      .shade();
}

IN_LANES void make_bsdfs(const Material& material, int count, const Lanes<PbrInputs>& inputs,
                         const Lanes<float>& side, const ShadingPoints<LaneBatch>& points,
                         Lanes<Bsdf>& bsdfs) {
  const bool is_layered =
      material.coat > 0.0f || largest(material.sheen) > 0.0f || material.transmission > 0.0f;
  with_constant(is_layered, [&](auto layered) {
    for_each_lane(count, [&](int i) {
      PbrInputs in = inputs.get(i);
      if (!layered) in.transmission = in.clearcoat = in.sheen.r = in.sheen.g = in.sheen.b = 0.0f;
      bsdfs.set(i, Bsdf(in, points.surface.get(i), side.get(i) < 0.0f, points.to_eye.get(i)));
    });
  });
}

}  // namespace shadecast
