#pragma once

#include <vector>

#include "io/files.h"
#include "io/limits.h"

namespace shadecast {

struct ImportOptions {
  Limits limits;
  /// Folder trees that an asset may read from, besides its own.
  std::vector<Path> readable_folders;
  bool clips = false;       ///< Reads what an `Animation` needs too.
  bool as_blender = false;  ///< Reads MTL colours and faces without normals as Blender would.
};

}  // namespace shadecast
