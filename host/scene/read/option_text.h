#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "io/error.h"

namespace shadecast {

struct Range {
  double low = 0.0;
  double high = 0.0;

  double at(double share) const { return low + share * (high - low); }
};

template <class Table>
std::vector<std::string_view> names_of(const Table& table) {
  std::vector<std::string_view> names;
  for (const auto& entry : table) names.push_back(entry.name);
  return names;
}

// Each throws a UsageError that names `option`.

double parse_number(std::string_view option, std::string_view text, double least, double most);
int parse_whole(std::string_view option, std::string_view text, int least, int most);

/// "A:B", or "A" for a range of one value.
Range parse_range(std::string_view option, std::string_view text, Range allowed);

std::size_t index_of_choice(std::string_view option, std::span<const std::string_view> names,
                            std::string_view name);

/// The `value` of the table's entry that has this `name`.
template <class Table>
auto choose(std::string_view option, const Table& table, std::string_view name) {
  return table[index_of_choice(option, names_of(table), name)].value;
}

}  // namespace shadecast
