#pragma once

#include <vector>

#include "io/files.h"
#include "io/limits.h"

namespace shadecast {

/// How much of a file's animation is read. Some formats' clips are costly, and for those `listed`
/// gives only their names and times.
enum class Clips : std::uint8_t { none, listed, read };

struct ImportOptions {
  Limits limits;
  /// Folder trees that an asset may read from, besides its own.
  std::vector<Path> readable_folders;
  Clips clips = Clips::none;
  bool as_blender = false;  ///< Reads MTL colours and faces without normals as Blender would.
};

}  // namespace shadecast
