#pragma once

#include "import/common/source.h"

struct aiScene;

namespace shadecast {

/// Fills in `source.asset`.
void convert_scene(const aiScene& scene, Source& source);

}  // namespace shadecast
