#pragma once

#include <vector>

#include "io/stamp.h"

namespace shadecast {

/// A file as an asset names it.
struct Reference {
  std::string name;        ///< With forward slashes.
  Path folder;             ///< That it is relative to.
  Path home;               ///< The asset's own folder.
  std::string asset_stem;  ///< The asset's name in lower case, without its extension.
  bool is_texture = false;

  auto operator<=>(const Reference&) const = default;
};

/// A reference that did not lead straight to its file. New files may change where it leads.
struct Lookup {
  Reference reference;
  Path found;  ///< Empty if nothing was.
};

/// The files besides its own that decide how an asset or a scene looks.
struct Provenance {
  std::vector<Stamp> dependencies;  ///< What was read, or named and not found.
  std::vector<Lookup> lookups;
  /// Where the textures that it names may lie, whether they are drawn or not.
  std::vector<std::string> named_files;

  void add(const Provenance& other) {
    dependencies.insert(dependencies.end(), other.dependencies.begin(), other.dependencies.end());
    lookups.insert(lookups.end(), other.lookups.begin(), other.lookups.end());
    named_files.insert(named_files.end(), other.named_files.begin(), other.named_files.end());
  }
};

}  // namespace shadecast
