#include "batch/store/unread_list.h"

#include <fmt/core.h>

#include "io/json.h"
#include "io/stamp.h"

namespace shadecast {

void write_unread_list(const Path& folder, std::span<const std::string> inputs, int shard,
                       const std::set<std::string>& names) {
  // Relative paths give the same name after a project has moved.
  std::string places;
  std::error_code unreachable;
  for (const std::string& input : inputs)
    places += relative(Path(input), folder, unreachable).native() + '\n';
  const Path file = folder / fmt::format("unsupported-{}-{}.json", checksum_of(places), shard);
  std::error_code ignored;
  names.empty() ? void(remove(file, ignored)) : write_file(file, json_file(names));
}

std::set<std::string> read_unread_lists(const Path& folder) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string file = entry.path().filename();
    if (!file.starts_with("unsupported-") || !file.ends_with(".json") || !entry.is_regular_file())
      continue;
    for (const Json& name : Json::parse(read_file(entry).bytes, nullptr, false)) {
      if (name.is_string()) names.insert(name.get<std::string>());
    }
  }
  return names;
}

}  // namespace shadecast
