#pragma once

#include "scene/look/surfel_layout.h"
#include "scene/look/texture_cache.h"
#include "scene/scene.h"

namespace shadecast {

/// Materials, textures and lights in the scene's colour space and in render space. An asset's
/// texture that cannot be decoded is added to `repairs`; a scene's own is an error. A look's
/// lamps and the bake's spacing go by the `subject`.
Look build_look(const SceneDescription& scene, const Shapes& shapes, const Bounds& subject,
                const Limits& limits, TextureCache& cache, SurfelLayoutCache& layouts,
                std::vector<Repair>& repairs);

/// Surfels along the subject's longest side.
int bake_resolution(const SceneDescription& scene);

ImageSettings build_image_settings(const SceneDescription& scene, const RenderSpace& space);

}  // namespace shadecast
