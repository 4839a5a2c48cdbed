#pragma once

#include <span>

#include "import/common/source.h"

struct aiMesh;

namespace shadecast {

/// Everything but the material. `joints` is empty or has a matrix for each bone, and `face_colors`
/// is empty or has a colour for each face.
Mesh convert_mesh(const aiMesh& original, std::span<const glm::dmat4> joints,
                  std::span<const glm::vec4> face_colors, Source& source);

}  // namespace shadecast
