#pragma once

#include "import/common/source.h"

namespace shadecast {

/// The 3D Manufacturing Format, with the colours and textures of its materials extension and the
/// further model parts of its production extension. It is turned from +Z up to +Y.
void import_3mf(Source& source);

}  // namespace shadecast
