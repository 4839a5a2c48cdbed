#include "scene/read/option_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "scene/read/json_field.h"

namespace shadecast {

double parse_number(std::string_view option, std::string_view text, double least, double most) {
  if (text.find(',') != std::string_view::npos) {
    throw UsageError("{}: \"{}\" has a comma; write a decimal as 1.5 and a range as 1:2", option,
                     text);
  }
  double number = 0.0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, number);
  if (parsed.ec != std::errc() || parsed.ptr != end || !(number >= least && number <= most)) {
    throw UsageError("{}: \"{}\" is not a number from {} to {}", option, text, least, most);
  }
  return number;
}

int parse_whole(std::string_view option, std::string_view text, int least, int most) {
  const double number = parse_number(option, text, least, most);
  if (number != std::floor(number)) throw UsageError("{}: {} is not a whole number", option, text);
  return static_cast<int>(number);
}

Range parse_range(std::string_view option, std::string_view text, Range allowed) {
  const auto [least, most] = allowed;
  const std::size_t colon = text.find(':');
  const double low = parse_number(option, text.substr(0, colon), least, most);
  if (colon == std::string_view::npos) return {low, low};
  const double high = parse_number(option, text.substr(colon + 1), least, most);
  if (high < low) throw UsageError("{}: put the lower end first, as in {}:{}", option, high, low);
  return {low, high};
}

std::size_t index_of_choice(std::string_view option, std::span<const std::string_view> names,
                            std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  throw UsageError("{}: unknown \"{}\"; {}", option, name, suggest(name, names));
}

}  // namespace shadecast
