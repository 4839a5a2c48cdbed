#pragma once

#include "import/common/source.h"

namespace shadecast {

/// The file's text, with what assimp would misread rewritten: values given by reference, the
/// inverted transparency of old exporters, and coordinates far from the origin.
Blob mend_collada(Source& source);

}  // namespace shadecast
