#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "asset/provenance.h"

namespace shadecast {

/// Looks for files by the names that they had on another machine. It opens no file.
class FileFinder {
 public:
  explicit FileFinder(std::span<const Path> readable_folders);

  /// The files that a reference may mean: none, one, or several that are equally likely. Only one
  /// that it names outright can lie outside the readable folders.
  std::vector<Path> candidates(const Reference& reference);

  /// What `name` means in `folder` on a file system that ignores case. Never a folder.
  std::optional<Path> match(const Path& folder, const Path& name);

  /// Whether something that exists lies in `home` or a readable folder, once links are followed.
  bool is_readable(const Path& path, const Path& home) const;

 private:
  using Listing = std::unordered_map<std::string, std::string>;  ///< By the lower-case name.

  std::optional<Path> match_tail(const Reference& reference);
  std::vector<Path> search(const Reference& texture, std::span<const std::string> names,
                           std::span<const Path> folders);
  const std::vector<std::vector<Path>>& texture_folders(const Path& home);
  const Listing& listing(const Path& folder);

  std::vector<Path> readable_folders_;
  std::map<Path, Listing> listings_;
  std::map<Path, std::vector<std::vector<Path>>> texture_folders_;
};

}  // namespace shadecast
