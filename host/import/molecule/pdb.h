#pragma once

#include "import/common/source.h"

namespace shadecast {

/// Every ATOM and HETATM record of the first model, as spheres.
void import_pdb(Source& source);

}  // namespace shadecast
