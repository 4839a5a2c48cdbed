#pragma once

#include <fstream>
#include <optional>
#include <vector>

#include "io/files.h"

namespace shadecast {

/// Yields the rows of a table as it reads. The table is as in RFC 4180, or as a spreadsheet saves
/// it: with any line ends, a byte-order mark, and semicolons or tabs in place of commas.
class CsvReader {
 public:
  /// Reads the names of the columns.
  explicit CsvReader(Path path);

  const Path& path() const { return path_; }
  /// The number of the row that was read last. The names are row 1.
  std::size_t row() const { return row_; }

  /// Letter case and blanks around a name do not count. Throws if two columns have the name.
  std::optional<std::size_t> column(std::string_view lower_case_name) const;

  /// Has a field for each column. Empty at the end of the file.
  std::vector<std::string> next();

 private:
  Path path_;
  std::ifstream file_;
  char separator_ = '\0';  ///< The first one among the names.
  std::size_t row_ = 0;
  std::vector<std::string> names_;
};

}  // namespace shadecast
