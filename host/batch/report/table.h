#pragma once

#include "batch/report/entry.h"

namespace shadecast {

/// A CSV file with a row for each asset, to filter a dataset by.
class AssetTable {
 public:
  /// Throws if the file exists, and is not such a table.
  explicit AssetTable(Path path);

  void add(const Entry& entry);
  void write() const;

 private:
  Path path_;
  std::string text_;
};

}  // namespace shadecast
