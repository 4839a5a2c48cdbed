#pragma once

#include "scene/look/texture_cache.h"
#include "scene/scene.h"

namespace shadecast {

/// Fills in the look's materials, each part's material, and the textures that their models read.
void build_materials(const SceneDescription& scene, const RenderSpace& space, const Limits& limits,
                     TextureCache& cache, Look& look, std::vector<Repair>& repairs);

}  // namespace shadecast
