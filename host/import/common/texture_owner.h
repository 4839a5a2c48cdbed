#pragma once

#include "asset/provenance.h"

namespace shadecast {

/// Whether a file that was found by its name alone, or by the end of its path, may belong to
/// another asset nearby. The texture then counts as missing, which is reported.
bool may_be_anothers(const Path& file, const Reference& texture);

}  // namespace shadecast
