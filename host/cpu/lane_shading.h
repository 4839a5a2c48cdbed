#pragma once

#include "cpu/lane_batch.h"
#include "kernel/integrator/shade_direct.h"

// apply_model.h, compiled for SIMD lanes. Each function adds to `points.radiance`.

namespace shadecast {

void shade_lanes(const SceneView& scene, const Camera& camera, const LaneBatch& batch, Model model,
                 const Lanes<Reflectance>& reflectance, ShadingPoints<LaneBatch>& points);

void shade_lanes(const SceneView& scene, const Camera& camera, const LaneBatch& batch,
                 PbrPoints<LaneBatch, DirectAmbient>& pbr, ShadingPoints<LaneBatch>& points);

void shade_lanes(const SceneView& scene, const Camera& camera, const LaneBatch& batch,
                 PbrPoints<LaneBatch, BakedAmbient>& pbr, ShadingPoints<LaneBatch>& points);

/// `side` is -1 for a hit from behind.
void make_bsdfs(const Material& material, int count, const Lanes<PbrInputs>& inputs,
                const Lanes<float>& side, const ShadingPoints<LaneBatch>& points,
                Lanes<Bsdf>& bsdfs);

}  // namespace shadecast
