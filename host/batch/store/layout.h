#pragma once

#include "batch/store/asset_writer.h"

namespace shadecast {

/// How one asset's output is stored.
enum class Layout : std::uint8_t {
  folder,
  archive,
  picture,  ///< A single PNG file, which holds its own record.
};

/// What follows the asset's name.
const char* suffix_of(Layout layout);

struct StoredAsset {
  Layout layout;
  std::string name;

  /// The asset whose record this file below a batch's folder may hold.
  static std::optional<StoredAsset> of_file(const Path& file);
  Path below(const Path& top) const { return (top / name) += suffix_of(layout); }
};

/// Empty if there is none, or if it is damaged. Throws if it is another program's.
std::optional<Record> read_stored_record(Layout layout, const Path& output);

/// Whether all that the record lists is there, as far as that can be told quickly.
bool is_whole(Layout layout, const Path& output, const Record& record);

/// Removes what a killed worker left.
void remove_unfinished(Layout layout, const Path& output);

}  // namespace shadecast
