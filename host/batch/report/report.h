#pragma once

#include <map>
#include <optional>
#include <vector>

#include "io/files.h"

namespace shadecast {

/// What a batch's folder holds.
struct Report {
  std::size_t finished = 0;
  std::size_t failed = 0;
  std::size_t unfinished = 0;
  std::size_t other_revision = 0;  ///< Finished assets of another `drawing_revision`.
  std::size_t blank = 0;           ///< Finished assets whose every view is blank.
  std::size_t partly_blank = 0;    ///< Those with only some such views.
  std::size_t views = 0;
  std::uint64_t bytes = 0;
  std::size_t option_sets = 0;  ///< More than one means that runs with different options are mixed.
  std::map<std::string, std::size_t> repairs;   ///< Assets with each kind.
  std::map<std::string, std::size_t> failures;  ///< By cause.
  std::vector<std::string> unsupported;         ///< 3D files that were passed over.
  Path page;

  std::string text() const;
  std::string json() const;
};

/// Looks at every asset in the folder, and writes the gallery and the table.
Report make_report(const Path& folder, const std::optional<Path>& table);

}  // namespace shadecast
