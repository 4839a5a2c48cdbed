#pragma once

#include "asset/asset.h"
#include "import/common/import_options.h"

namespace shadecast {

/// Whether the name ends like a supported format's, in any letter case.
bool is_asset_name(const Path& path);

/// Reads any supported format. Throws an Error that names the file and the cause. With `bytes`,
/// `path` is only their name.
Asset import_asset(const Path& path, const ImportOptions& options,
                   const std::optional<Blob>& bytes = {});

}  // namespace shadecast
