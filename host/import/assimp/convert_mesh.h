#pragma once

#include <span>

#include "import/common/source.h"

struct aiMesh;

namespace shadecast {

/// Everything but the material. `joints` is empty, or has a matrix for each bone and then one for
/// the vertices that follow none.
Mesh convert_mesh(const aiMesh& original, std::span<const glm::dmat4> joints, Source& source);

}  // namespace shadecast
