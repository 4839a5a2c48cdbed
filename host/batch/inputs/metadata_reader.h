#pragma once

#include <fstream>
#include <optional>
#include <vector>

#include "io/files.h"

namespace shadecast {

/// Yields the downloaded assets of TRELLIS's metadata.csv, as it reads.
class MetadataReader {
 public:
  struct Row {
    std::string sha256;
    Path file;
  };

  /// Throws if the table lacks a column that it needs.
  explicit MetadataReader(Path path);

  std::optional<Row> next();

 private:
  /// As RFC 4180 has them, with any line ends. Empty at the end of the file.
  std::vector<std::string> read_fields();

  Path path_;
  std::ifstream file_;
  std::size_t row_ = 0;
  std::size_t hash_column_ = 0, path_column_ = 0;
};

}  // namespace shadecast
