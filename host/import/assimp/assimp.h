#pragma once

#include "import/common/source.h"

namespace shadecast {

/// Reads FBX, COLLADA, 3DS or 3MF in the program shadecast-assimp, since assimp may crash or hang
/// on a damaged file. That program gets the file's bytes and opens no other: it only names
/// textures, which are then looked for here, under the same rules as for every format.
void import_with_assimp(Source& source);

}  // namespace shadecast
