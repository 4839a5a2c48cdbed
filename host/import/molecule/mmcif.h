#pragma once

#include "import/common/source.h"

namespace shadecast {

/// Every row of `_atom_site` that belongs to the first model, as spheres.
void import_mmcif(Source& source);

}  // namespace shadecast
