#include "batch/inputs/metadata_reader.h"

#include <algorithm>

#include "import/common/words.h"
#include "io/error.h"

namespace shadecast {

MetadataReader::MetadataReader(Path path, Path root)
    : table_(std::move(path)), root_(std::move(root)) {
  const auto column = [](const CsvReader& table, std::string_view name) {
    if (const std::optional<std::size_t> found = table.column(name)) return *found;
    throw Error(
        "{}: there is no column {}; give TRELLIS's metadata.csv, after its download.py and "
        "build_metadata.py have run",
        table.path().string(), name);
  };
  hash_column_ = column(table_, "sha256");
  path_column_ = table_.column("local_path");
  if (path_column_) return;
  const Path downloads = table_.path().parent_path() / "raw/metadata.csv";
  if (!exists(downloads)) column(table_, "local_path");
  CsvReader raw(downloads);
  const std::size_t hash = column(raw, "sha256"), file = column(raw, "local_path");
  for (std::vector<std::string> row; !(row = raw.next()).empty();)
    downloads_[std::string(trimmed(row[hash]))] = std::move(row[file]);
}

std::optional<MetadataReader::Row> MetadataReader::next() {
  for (std::vector<std::string> fields; !(fields = table_.next()).empty();) {
    const std::string_view hash = trimmed(fields[hash_column_]);
    const std::string_view file =
        trimmed(path_column_ ? fields[*path_column_] : downloads_[std::string(hash)]);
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
  // The paths of TRELLIS.2's raw/metadata.csv start at the dataset's folder.
  if (std::error_code ignored;
      name.starts_with("raw/") && !exists(beside / "raw", ignored) &&
      absolute(beside / "").lexically_normal().parent_path().filename() == "raw") {
    name.remove_prefix(4);
  }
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
