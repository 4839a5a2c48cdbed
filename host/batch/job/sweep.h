#pragma once

#include <span>
#include <string>
#include <vector>

#include "session/options.h"

namespace shadecast {

/// Every combination of the values of some `--sweep` options. Without any, it has one empty one.
struct Sweep {
  std::vector<std::vector<Setting>> variants{1};  ///< The last key changes fastest.
  std::vector<std::string> summaries;             ///< Each option's text, as records have it.
  std::size_t sheet_columns = 1;

  bool empty() const { return variants[0].empty(); }
};

/// Each text is KEY=A,B,... Commas in brackets, braces and quotes belong to their value.
Sweep parse_sweeps(std::span<const std::string> texts);

}  // namespace shadecast
