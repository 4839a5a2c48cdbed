#pragma once

#include "import/common/source.h"

namespace shadecast {

/// The file's text, with the effects that assimp would misread rewritten: values given by
/// reference, and the inverted transparency of old exporters.
Blob mend_collada(Source& source);

}  // namespace shadecast
