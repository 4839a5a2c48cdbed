#pragma once

#include "scene/scene.h"

namespace shadecast {

/// A colour as typed, in the space that lighting works in.
glm::vec3 working_color(glm::vec3 color, const SceneDescription& scene);

Environment build_environment(const SceneDescription& scene);

/// The scene's lamps or the default ones, in render space.
std::vector<Light> build_lights(const SceneDescription& scene, const RenderSpace& space,
                                const Bounds& subject);

/// Adds the suns that were taken out of the panorama, turned and tinted as it is.
void add_suns(const PanoramaImage& panorama, const Environment& environment,
              std::vector<Light>& lights);

}  // namespace shadecast
