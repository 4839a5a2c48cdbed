#include "import/common/file_finder.h"

#include <algorithm>

#include "import/common/words.h"

namespace shadecast {

namespace fs = std::filesystem;

FileFinder::FileFinder(const std::vector<Path>& readable_folders) {
  for (const Path& folder : readable_folders) {
    std::error_code error;
    Path real = fs::canonical(folder, error);
    if (!error) readable_folders_.push_back(std::move(real));
  }
}

std::optional<Path> FileFinder::match(const Path& folder, const Path& name) {
  std::error_code ignored;
  Path found = folder;
  for (const Path& component : name) {
    if (component == ".") continue;
    if (fs::exists(found / component, ignored)) {
      found /= component;
      continue;
    }
    const Listing& names = listing(found);
    const auto entry = names.find(lower_case(component.native()));
    if (entry == names.end()) return std::nullopt;
    found /= entry->second;
  }
  const auto status = fs::status(found, ignored);
  if (!exists(status) || is_directory(status)) return std::nullopt;
  return found;
}

bool FileFinder::is_readable(const Path& file) const {
  std::error_code error;
  const Path real = fs::canonical(file, error);
  return !error && std::any_of(readable_folders_.begin(), readable_folders_.end(), [&](auto& root) {
    return std::mismatch(root.begin(), root.end(), real.begin(), real.end()).first == root.end();
  });
}

const FileFinder::Listing& FileFinder::listing(const Path& folder) {
  std::error_code error;
  const auto [known, is_new] = listings_.try_emplace(fs::canonical(folder, error));
  if (!is_new || error) return known->second;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    // Of names that differ only in case the least wins, whatever order the folder lists them in.
    std::string& chosen = known->second[lower_case(name)];
    if (chosen.empty() || name < chosen) chosen = name;
  }
  return known->second;
}

}  // namespace shadecast
