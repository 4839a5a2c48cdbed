#pragma once

#include "io/files.h"

namespace shadecast {

/// Gives the nodes' visibility the type of a plain number, since assimp drops the types that it
/// does not know.
Blob mend_fbx(const Blob& file);

}  // namespace shadecast
