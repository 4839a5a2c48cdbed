#pragma once

#include <dirent.h>

#include <optional>
#include <vector>

#include "io/files.h"

namespace shadecast {

/// Yields the files of a tree one by one, in memory that depends only on the tree's depth. Links
/// are followed.
class FolderWalk {
 public:
  struct Entry {
    std::string name;  ///< Below the top.
    int error = 0;     ///< If not 0, this is a folder that could not be read.
  };

  /// Given a batch's `output` folder, it enters neither that nor any batch's folder for an asset,
  /// and passes over names that start with a dot.
  explicit FolderWalk(Path top, const Path& output = {});

  /// Sorted by name within each few thousand entries of a folder.
  std::optional<Entry> next();

  const Path& top() const { return top_; }

 private:
  using Identity = std::pair<dev_t, ino_t>;
  struct Close {
    void operator()(DIR* folder) const { ::closedir(folder); }
  };
  struct Level {
    std::unique_ptr<DIR, Close> folder;
    Identity identity;
    std::string prefix;
    std::vector<std::pair<std::string, unsigned char>> entries;  ///< Names and types, last first.
  };

  // These return 0 or the error's number.
  int enter(const std::string& name);
  int read_entries(Level& level) const;

  Path top_;
  bool avoids_outputs_;
  std::optional<Identity> avoided_;
  std::vector<Level> levels_;
};

}  // namespace shadecast
