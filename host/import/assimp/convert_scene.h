#pragma once

#include <span>

#include "import/common/source.h"

struct aiScene;

namespace shadecast {

/// Fills in `source.asset`. `face_colors` is empty, or is for the faces of the scene's only mesh.
void convert_scene(const aiScene& scene, std::span<const glm::vec4> face_colors, Source& source);

}  // namespace shadecast
