#pragma once

#include <set>
#include <span>

#include "io/files.h"

// The 3D files that a batch passed over for their format. Each shard of each set of inputs keeps
// the names from its latest run in a file of its own, for the report.

namespace shadecast {

/// Removes the shard's list if there are no names.
void write_unread_list(const Path& folder, std::span<const std::string> inputs, int shard,
                       const std::set<std::string>& names);

std::set<std::string> read_unread_lists(const Path& folder);

}  // namespace shadecast
