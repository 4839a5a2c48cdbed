#pragma once

#include "import/common/source.h"

namespace shadecast {

/// Reads the default scene of a glTF 2.0 file, text or binary, with its rigs in their default pose.
void import_gltf(Source& source);

}  // namespace shadecast
