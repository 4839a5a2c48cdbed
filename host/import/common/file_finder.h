#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/files.h"

namespace shadecast {

/// Looks for files by the names that they had on another machine. It opens no file.
class FileFinder {
 public:
  explicit FileFinder(const std::vector<Path>& readable_folders);

  /// What `name` means in `folder` on a file system that ignores case. Never a folder.
  std::optional<Path> match(const Path& folder, const Path& name);

  /// Whether an existing file lies in one of the readable folders, once links are followed.
  bool is_readable(const Path& file) const;

 private:
  using Listing = std::unordered_map<std::string, std::string>;  ///< By the lower-case name.

  const Listing& listing(const Path& folder);

  std::vector<Path> readable_folders_;
  std::map<Path, Listing> listings_;
};

}  // namespace shadecast
