#include "batch/inputs/folder_walk.h"

#include <sys/stat.h>

#include <algorithm>
#include <system_error>

#include "batch/store/folder.h"
#include "io/error.h"

namespace shadecast {

FolderWalk::FolderWalk(Path top, const Path& output)
    : top_(std::move(top)), avoids_outputs_(!output.empty()) {
  if (const int error = enter({})) {
    throw Error("{}: cannot read: {}", top_.string(), std::generic_category().message(error));
  }
  struct stat status {};
  if (::stat(output.c_str(), &status) == 0) avoided_ = {status.st_dev, status.st_ino};
}

std::optional<FolderWalk::Entry> FolderWalk::next() {
  while (!levels_.empty()) {
    Level& level = levels_.back();
    if (level.entries.empty()) {
      const int error = read_entries(level);
      if (error == 0 && !level.entries.empty()) continue;
      Entry folder{level.prefix, error};
      levels_.pop_back();
      if (error != 0) return folder;
      continue;
    }
    Entry entry{level.prefix + level.entries.back().first};
    const unsigned char type = level.entries.back().second;
    level.entries.pop_back();
    std::error_code ignored;
    const bool unsure = type == DT_LNK || type == DT_UNKNOWN;
    if (unsure ? !is_directory(top_ / entry.name, ignored) : type != DT_DIR) return entry;
    if (avoids_outputs_ && is_asset_output(top_ / entry.name)) continue;
    entry.error = enter(entry.name);
    if (entry.error != 0) return entry;
  }
  return std::nullopt;
}

int FolderWalk::enter(const std::string& name) {
  Level level{.prefix = name.empty() ? name : name + '/'};
  const Path path = top_ / name;
  level.folder.reset(::opendir(path.c_str()));
  struct stat status {};
  if (!level.folder || ::fstat(::dirfd(level.folder.get()), &status) != 0) return errno;
  level.identity = {status.st_dev, status.st_ino};
  // A link to a folder above would never end.
  const bool circular = std::ranges::count(levels_, level.identity, &Level::identity) > 0;
  if (!circular && level.identity != avoided_) levels_.push_back(std::move(level));
  return 0;
}

int FolderWalk::read_entries(Level& level) const {
  constexpr std::size_t sorted_together = 4096;
  int error = 0;
  while (level.entries.size() < sorted_together) {
    errno = 0;
    const dirent* entry = ::readdir(level.folder.get());
    error = entry == nullptr ? errno : 0;
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (avoids_outputs_ ? name[0] == '.' : name == "." || name == "..") continue;
    level.entries.emplace_back(entry->d_name, entry->d_type);
  }
  std::sort(level.entries.rbegin(), level.entries.rend());
  return error;
}

}  // namespace shadecast
