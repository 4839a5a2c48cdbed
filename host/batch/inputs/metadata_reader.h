#pragma once

#include <unordered_map>

#include "batch/inputs/csv_reader.h"

namespace shadecast {

/// Yields the downloaded assets of TRELLIS's metadata.csv, as it reads.
class MetadataReader {
 public:
  struct Row {
    std::string sha256;
    Path file;
  };

  /// Its paths are relative to `root`, or else to the table's own folder. Throws if the table lacks
  /// a column that it needs.
  MetadataReader(Path path, Path root);

  std::optional<Row> next();

 private:
  Path locate(std::string_view name) const;

  CsvReader table_;
  Path root_;
  std::size_t hash_column_ = 0;
  std::optional<std::size_t> path_column_;
  /// Without that column, the paths by hash, from the raw/metadata.csv of TRELLIS.2.
  std::unordered_map<std::string, std::string> downloads_;
};

}  // namespace shadecast
