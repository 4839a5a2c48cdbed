#pragma once

#include "import/common/source.h"

namespace shadecast {

/// Geomview's Object File Format, as text.
void import_off(Source& source);

}  // namespace shadecast
