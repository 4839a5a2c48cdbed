#include "io/limits.h"

#include <charconv>
#include <cmath>
#include <string>

#include "io/error.h"

namespace shadecast {

void Limit::require(double amount, std::string_view where) const {
  if (amount <= static_cast<double>(value)) return;
  if (amount > static_cast<double>(ceiling)) {
    throw Error("{}: {:.0f} is past the limit on {} of {}, and past the {} that --limit allows",
                where, amount, name, value, ceiling);
  }
  // A reader may stop counting here, so `amount` need not be enough.
  throw Error(
      "{}: it needs at least {:.0f}, past the limit on {} of {}; raise it with --limit {}=N", where,
      amount, name, value, name);
}

namespace {

constexpr Limit Limits::*each_limit[] = {
    &Limits::triangles,      &Limits::spheres,     &Limits::parts,          &Limits::texture_pixels,
    &Limits::image_pixels,   &Limits::nesting,     &Limits::unpacked_bytes, &Limits::file_bytes,
    &Limits::import_seconds, &Limits::import_bytes};

}  // namespace

std::string limit_names() {
  std::string names;
  const Limits limits;
  for (const auto member : each_limit)
    names.append(names.empty() ? "" : ", ").append((limits.*member).name);
  return names;
}

void Limits::set(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  for (const auto member : each_limit) {
    Limit* limit = &(this->*member);
    if (equals == std::string_view::npos || assignment.substr(0, equals) != limit->name) continue;
    const char* last = assignment.data() + assignment.size();
    double number = 0;
    const auto [end, error] = std::from_chars(assignment.data() + equals + 1, last, number);
    if (error != std::errc() || end != last || number != std::floor(number) || number < 1 ||
        number > static_cast<double>(limit->ceiling)) {
      throw Error("--limit {}: give a whole number from 1 to {}", assignment, limit->ceiling);
    }
    limit->value = static_cast<std::uint64_t>(number);
    return;
  }
  throw Error("--limit {}: write NAME=NUMBER, where NAME is one of {}", assignment, limit_names());
}

}  // namespace shadecast
