#pragma once

#include <set>
#include <vector>

#include "io/files.h"

namespace shadecast {

/// The folders right below `folder` that may hold an asset's textures, with their own subfolders.
/// A tree that holds a 3D file belongs to that file, and is left out. With `usual_names_only`, and
/// in a large collection, only those with names such as "textures" are taken.
std::vector<Path> texture_folders_below(const Path& folder, bool usual_names_only);

/// Whether it is a name such as "textures", which says nothing of whose they are.
bool is_usual_folder_name(std::string_view name);

/// What else lies in a folder, besides the asset in `home` with this stem.
struct Neighbours {
  std::set<std::string> stems;  ///< Of the 3D files and of the folders that hold some.
  bool are_many = false;        ///< Too many to list.
};

Neighbours neighbours_in(const Path& folder, const Path& home, const std::string& stem);

}  // namespace shadecast
