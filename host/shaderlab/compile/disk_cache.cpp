#include "shaderlab/compile/disk_cache.h"

#include <cstdlib>

#include "io/error.h"
#include "io/files.h"
#include "shaderlab/embedded.h"

namespace shadecast::shaderlab {
namespace {

/// Empty if there is none.
Path cache_folder() {
  for (const auto& [variable, below] : {std::pair{"SHADECAST_CACHE", "shaders"},
                                        {"XDG_CACHE_HOME", "shadecast/shaders"},
                                        {"HOME", ".cache/shadecast/shaders"}}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder != '\0') return Path(folder) / below;
  }
  return {};
}

std::string digest(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

}  // namespace

// An entry holds its whole key, so two keys with one digest cannot be confused. Then come the value
// and the value's digest. Entries appear by renaming, so readers and writers need no lock.
std::string cached(const std::string& key, const std::function<std::string()>& make) {
  const Path folder = cache_folder();
  if (folder.empty()) return make();
  const std::string head = fmt::format("{} {}\n{}", compiler_version(), key.size(), key);
  const std::string name = digest(head);
  std::error_code ignored;
  try {
    if (exists(folder / name, ignored)) {
      const Blob entry = read_file(folder / name);
      if (entry.bytes.starts_with(head) && entry.bytes.size() >= head.size() + name.size()) {
        const std::string_view value =
            entry.bytes.substr(head.size(), entry.bytes.size() - head.size() - name.size());
        if (entry.bytes.ends_with(digest(value))) return std::string(value);
      }
    }
  } catch (const Error&) {
    return make();
  }
  std::string value = make();
  try {
    create_directories(folder, ignored);
    write_file(folder / name, head + value + digest(value));
  } catch (const Error&) {
    return value;  // The next run compiles again.
  }
  return value;
}

}  // namespace shadecast::shaderlab
