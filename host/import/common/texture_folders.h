#pragma once

#include <vector>

#include "io/files.h"

namespace shadecast {

/// The folders right below `folder` that may hold an asset's textures, with their own subfolders.
/// A tree that holds a 3D file belongs to that file, and is left out. With `usual_names_only`, and
/// in a large collection, only those with names such as "textures" are taken.
std::vector<Path> texture_folders_below(const Path& folder, bool usual_names_only);

}  // namespace shadecast
