#pragma once

#include <map>

#include "import/import.h"
#include "scene/description.h"

// A scene lives on while its caller rewrites files and changes the working folder.

namespace shadecast {

using Assets = std::map<Path, std::shared_ptr<const Asset>>;

/// Gives each object its asset, from `known` or else from its file, and returns those in use.
Assets read_into_memory(SceneDescription& description, const Assets& known, ImportOptions options);

/// Whether the working folder decides any of the files that `description` names.
bool has_relative_paths(const SceneDescription& description);

}  // namespace shadecast
