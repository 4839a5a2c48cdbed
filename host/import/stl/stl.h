#pragma once

#include "import/common/source.h"

namespace shadecast {

/// Text or binary. Stored normals are ignored: they are often zero or wrong, and never smooth.
void import_stl(Source& source);

}  // namespace shadecast
