#include "batch/inputs/metadata_reader.h"

#include <algorithm>

#include "import/common/words.h"
#include "io/error.h"

namespace shadecast {

MetadataReader::MetadataReader(Path path, Path root)
    : table_(std::move(path)), root_(std::move(root)) {
  const auto column = [&](std::string_view name) {
    if (const std::optional<std::size_t> found = table_.column(name)) return *found;
    throw Error(
        "{}: there is no column {}; give TRELLIS's metadata.csv, after its download.py and "
        "build_metadata.py have run",
        table_.path().string(), name);
  };
  hash_column_ = column("sha256");
  path_column_ = column("local_path");
}

std::optional<MetadataReader::Row> MetadataReader::next() {
  for (std::vector<std::string> fields; !(fields = table_.next()).empty();) {
    const std::string_view hash = trimmed(fields[hash_column_]),
                           file = trimmed(fields[path_column_]);
    if (file.empty()) continue;
    const auto is_plain = [](char c) {
      return is_digit(c) || c == '-' || c == '_' || (lower_case(c) >= 'a' && lower_case(c) <= 'z');
    };
    if (hash.empty() || !std::ranges::all_of(hash, is_plain)) {
      throw Error("{}: row {}: {} is no sha256; mend the table", table_.path().string(),
                  table_.row(), excerpt(hash));
    }
    return Row{std::string(hash), locate(file)};
  }
  return std::nullopt;
}

Path MetadataReader::locate(std::string_view name) const {
  const Path beside = table_.path().parent_path();
  if (root_.empty() && !contains(name, "\\")) return beside / name;
  std::string with_slashes(name);
  std::ranges::replace(with_slashes, '\\', '/');
  for (const Path& folder : {root_.empty() ? beside : root_, beside}) {
    for (const Path& file : {folder / name, folder / with_slashes}) {
      if (std::error_code ignored; exists(file, ignored)) return file;
    }
  }
  return (root_.empty() ? beside : root_) / name;
}

}  // namespace shadecast
