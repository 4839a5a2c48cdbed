#pragma once

#include <vector>

#include "asset/asset.h"
#include "io/files.h"
#include "io/limits.h"

namespace shadecast {

struct ImportOptions {
  Limits limits;
  /// Folder trees that an asset may read from, besides its own.
  std::vector<Path> readable_folders;
};

/// Whether the name ends like a supported format's, in any letter case.
bool is_asset_name(const Path& path);

/// Reads any supported format. Throws an Error that names the file and the cause.
Asset import_asset(const Path& path, const ImportOptions& options);

}  // namespace shadecast
