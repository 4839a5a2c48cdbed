#include "import/common/words.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

namespace shadecast {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = lower_case(c);
  return lower;
}

bool is_keyword(std::string_view word, std::string_view lower_case_keyword) {
  return std::equal(word.begin(), word.end(), lower_case_keyword.begin(), lower_case_keyword.end(),
                    [](char a, char b) { return lower_case(a) == b; });
}

bool is_binary(std::string_view word) {
  return std::any_of(word.begin(), word.end(),
                     [](unsigned char c) { return c < ' ' && c != '\t'; });
}

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return text.substr(text.size());
  return text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

std::string_view unquoted(std::string_view text) {
  text = trimmed(text);
  const bool enclosed = text.size() >= 2 && (text[0] == '"' || text[0] == '\'') &&
                        text.find(text[0], 1) == text.size() - 1;
  return enclosed ? text.substr(1, text.size() - 2) : text;
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown = "\"";
  for (const unsigned char c : text.substr(0, longest)) {
    shown += c >= ' ' && c <= '~' ? std::string(1, c) : fmt::format("\\x{:02x}", c);
  }
  return shown + (text.size() > longest ? "...\"" : "\"");
}

std::optional<double> to_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  double value = 0;
  const char *first = word.data(), *last = first + word.size();
  const char* stop = fast_float::from_chars(first, last, value).ptr;
  if (stop == first) return std::nullopt;
  if (stop == last) return value;

  const std::string_view rest(stop, last - stop);
  for (const char* special : {"#IND", "#INF", "#QNAN", "#SNAN"}) {
    if (rest.starts_with(special)) return std::numeric_limits<double>::quiet_NaN();
  }
  const std::size_t marker = rest.starts_with("*^") ? 2 : lower_case(rest[0]) == 'd' ? 1 : 0;
  if (marker == 0) return std::nullopt;
  return to_number(std::string(word).replace(stop - first, marker, "e"));
}

std::optional<std::size_t> to_count(std::string_view word) {
  std::size_t count = 0;
  const char *first = word.data(), *last = first + word.size();
  const auto [stop, error] = std::from_chars(first, last, count);
  return error == std::errc() && stop == last ? std::optional(count) : std::nullopt;
}

bool has_decimal_comma(std::string_view word) {
  const std::size_t comma = word.find(',');
  if (comma == std::string_view::npos || comma + 1 == word.size()) return false;
  std::string respelled(word);
  respelled[comma] = '.';
  return to_number(respelled).has_value();
}

}  // namespace shadecast
