#pragma once

#include "batch/store/failure_log.h"
#include "batch/store/layout.h"

namespace shadecast {

/// What the report says about one asset.
struct Entry {
  enum class State : std::uint8_t { finished, failed, unfinished };

  State state = State::finished;
  std::string name;
  std::string link;  ///< A file below the batch's folder; may be empty.

  std::optional<Record> record;
  std::string thumbnail;  ///< JPEG.
  std::size_t blank_views = 0;
  std::optional<double> coverage;  ///< The mean over its views, if it was measured.

  std::string cause;  ///< Of a failure, in full.
  std::string gist;   ///< The same without names and numbers, to group by.
};

/// It is a failure if it is damaged, and empty if it is not ours. Its coverage takes all pictures.
std::optional<Entry> inspect_asset(const Path& top, const StoredAsset& asset, bool with_coverage);

Entry entry_of(const Failure& failure);

}  // namespace shadecast
