#pragma once

#include <string>
#include <vector>

#include "import/common/source.h"

namespace shadecast {

struct CheckedOff {
  std::string text;  ///< One record a line, without comments.
  /// One for each face, or none. assimp drops these.
  std::vector<glm::vec4> face_colors;
};

/// Checks an OFF file on its way to assimp, which allocates whatever the header counts, takes a
/// comment for a record, clamps wrong indices, and accepts a truncated file.
CheckedOff check_off(Source& source);

}  // namespace shadecast
