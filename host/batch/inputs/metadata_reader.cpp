#include "batch/inputs/metadata_reader.h"

#include <algorithm>

#include "import/common/words.h"
#include "io/error.h"

namespace shadecast {

MetadataReader::MetadataReader(Path path) : path_(std::move(path)), file_(path_, std::ios::binary) {
  if (!file_) throw Error("{}: cannot read this table", path_.string());
  const std::vector<std::string> names = read_fields();
  const auto column = [&](std::string_view name) -> std::size_t {
    const auto found = std::ranges::find(names, name, [](const std::string& text) {
      return unquoted(without_byte_order_mark(text));
    });
    if (found != names.end()) return found - names.begin();
    throw Error(
        "{}: there is no column {}; give TRELLIS's metadata.csv, in UTF-8 with commas, after its "
        "download.py and build_metadata.py have run",
        path_.string(), name);
  };
  hash_column_ = column("sha256");
  path_column_ = column("local_path");
}

std::optional<MetadataReader::Row> MetadataReader::next() {
  for (std::vector<std::string> fields; !(fields = read_fields()).empty();) {
    fields.resize(std::max({fields.size(), hash_column_ + 1, path_column_ + 1}));
    const std::string_view hash = trimmed(fields[hash_column_]),
                           file = trimmed(fields[path_column_]);
    if (file.empty()) continue;
    const auto is_plain = [](char c) {
      return is_digit(c) || c == '-' || c == '_' || (lower_case(c) >= 'a' && lower_case(c) <= 'z');
    };
    if (hash.empty() || !std::ranges::all_of(hash, is_plain)) {
      throw Error("{}: row {}: {} is no sha256; mend the table", path_.string(), row_,
                  excerpt(hash));
    }
    return Row{std::string(hash), path_.parent_path() / file};
  }
  return std::nullopt;
}

std::vector<std::string> MetadataReader::read_fields() {
  constexpr std::size_t longest_row = 1 << 24;
  std::streambuf& text = *file_.rdbuf();
  while (text.sgetc() == '\n' || text.sgetc() == '\r') text.sbumpc();
  if (text.sgetc() == EOF) return {};
  ++row_;
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (std::size_t size = 0; size < longest_row; ++size) {
    const int c = text.sbumpc();
    if (!quoted && (c == EOF || c == '\n' || c == '\r')) return fields;
    if (c == EOF) break;
    if (quoted && c == '"' && text.sgetc() == '"') {
      fields.back() += static_cast<char>(text.sbumpc());
    } else if (c == '"' && (quoted || fields.back().empty())) {
      quoted = !quoted;
    } else if (c == ',' && !quoted) {
      fields.emplace_back();
    } else {
      fields.back() += static_cast<char>(c);
    }
  }
  throw Error("{}: row {} never ends; the table is truncated, or lacks a quotation mark",
              path_.string(), row_);
}

}  // namespace shadecast
