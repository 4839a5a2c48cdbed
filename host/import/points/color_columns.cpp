#include "import/points/color_columns.h"

#include <algorithm>
#include <cmath>

namespace shadecast {
namespace {

template <class Test>
bool all_triples(const PointSample& rows, std::size_t first, const Test& test) {
  return std::all_of(rows.begin(), rows.end(), [&](const std::vector<double>& row) {
    return test(glm::dvec3(row[first], row[first + 1], row[first + 2]));
  });
}

bool is_constant(const PointSample& rows, std::size_t column) {
  return std::all_of(rows.begin(), rows.end(), [&](const std::vector<double>& row) {
    return row[column] == rows[0][column];
  });
}

bool is_within(glm::dvec3 v, double high) { return glm::clamp(v, 0.0, high) == v; }
bool is_whole(glm::dvec3 v) { return glm::floor(v) == v; }

bool is_color(const PointSample& rows, std::size_t first) {
  return all_triples(rows, first, [](glm::dvec3 v) { return is_within(v, 1); }) ||
         all_triples(rows, first, [](glm::dvec3 v) { return is_within(v, 65535) && is_whole(v); });
}

bool is_normal(const PointSample& rows, std::size_t first) {
  constexpr double rounding = 0.02;  // Of a unit vector written with two decimals.
  const bool unit = all_triples(rows, first, [](glm::dvec3 v) {
    const double length = glm::length(v);
    return std::abs(length - 1) < rounding || length == 0 || std::isnan(length);
  });
  // Pure red, green and blue have unit length too. A plane's normal never changes.
  const bool primaries =
      all_triples(rows, first, [](auto v) { return is_within(v, 1) && is_whole(v); });
  const bool plane =
      is_constant(rows, first) && is_constant(rows, first + 1) && is_constant(rows, first + 2);
  const bool black = plane && rows[0][first] + rows[0][first + 1] + rows[0][first + 2] == 0;
  return unit && !black && (!primaries || plane);
}

}  // namespace

std::optional<std::size_t> guess_color_column(Source& source, const PointSample& rows) {
  std::size_t first = 3;
  std::size_t end = rows[0].size();
  // A normal comes straight after the position, or last.
  if (first + 3 <= end && is_normal(rows, first)) {
    first += 3;
  } else if (first + 6 <= end && is_normal(rows, end - 3)) {
    end -= 3;
  }
  std::vector<std::size_t> candidates;
  for (std::size_t red = first; red + 3 <= end; ++red) {
    if (is_color(rows, red)) candidates.push_back(red);
  }
  if (candidates.empty()) return {};
  if (candidates.size() == 1) return candidates[0];

  // Of four columns, a constant last one is alpha. Otherwise the first is an intensity, as in PTS.
  const bool after_intensity = end - first == 4 && !is_constant(rows, end - 1);
  const std::size_t red = candidates[after_intensity ? 1 : 0];
  source.repair("guessed columns",
                fmt::format("{} to {} are taken for the colour; a first line such as "
                            "\"x y z i r g b\" settles it",
                            red + 1, red + 3));
  return red;
}

}  // namespace shadecast
