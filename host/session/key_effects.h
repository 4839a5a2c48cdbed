#pragma once

#include "scene/read/document.h"
#include "session/options.h"

namespace shadecast {

/// Throws a UsageError, with the reason, for a swept or varied key that changes no picture under
/// any of the other keys' values. Records would label equal pictures differently. `documents` has
/// one for each of `swept`, with the variations' first values.
void require_effects(std::span<const SceneDocument> documents,
                     std::span<const std::vector<Setting>> swept, const SceneOptions& options);

}  // namespace shadecast
