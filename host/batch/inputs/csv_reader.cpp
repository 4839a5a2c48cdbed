#include "batch/inputs/csv_reader.h"

#include <algorithm>

#include "import/common/words.h"
#include "io/error.h"

namespace shadecast {

CsvReader::CsvReader(Path path) : path_(std::move(path)), file_(path_, std::ios::binary) {
  if (!file_) throw Error("{}: cannot read this table", path_.string());
  const auto is_empty = [](const std::string& name) { return name.empty(); };
  // Excel announces its separator in a first line such as "sep=;".
  do {
    names_.clear();
    names_ = next();
    for (std::string& name : names_) name = lower_case(unquoted(without_byte_order_mark(name)));
  } while (!names_.empty() && (names_[0] == "sep=" || std::ranges::all_of(names_, is_empty)));
  if (!names_.empty() && contains(names_[0], {"\0", 1}))
    throw Error("{}: this table is UTF-16; save it as UTF-8", path_.string());
}

std::optional<std::size_t> CsvReader::column(std::string_view lower_case_name) const {
  if (std::ranges::count(names_, lower_case_name) > 1)
    throw Error("{}: two columns are named {}; remove one", path_.string(), lower_case_name);
  const auto found = std::ranges::find(names_, lower_case_name);
  return found != names_.end() ? std::optional(found - names_.begin()) : std::nullopt;
}

std::vector<std::string> CsvReader::next() {
  constexpr std::size_t longest_row = 1 << 24;
  std::streambuf& text = *file_.rdbuf();
  while (text.sgetc() == '\n' || text.sgetc() == '\r') text.sbumpc();
  if (text.sgetc() == EOF) return {};
  ++row_;
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (std::size_t size = 0; size < longest_row; ++size) {
    const int c = text.sbumpc();
    if (!quoted && (c == EOF || c == '\n' || c == '\r')) {
      fields.resize(std::max(fields.size(), names_.size()));
      return fields;
    }
    if (c == EOF) break;
    if (!quoted && separator_ == '\0' && (c == ',' || c == ';' || c == '\t'))
      separator_ = static_cast<char>(c);
    if (quoted && c == '"' && text.sgetc() == '"') {
      fields.back() += static_cast<char>(text.sbumpc());
    } else if (c == '"' && (quoted || trimmed(fields.back()).empty())) {
      quoted = !quoted;
    } else if (c == separator_ && c != '\0' && !quoted) {
      fields.emplace_back();
    } else {
      fields.back() += static_cast<char>(c);
    }
  }
  throw Error("{}: row {} never ends; the table is truncated, or lacks a quotation mark",
              path_.string(), row_);
}

}  // namespace shadecast
