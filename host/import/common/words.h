#pragma once

#include <optional>
#include <string>
#include <string_view>

// Small operations on the ASCII words of model files. None depends on the locale.

namespace shadecast {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
inline bool is_line_break(char c) { return c == '\n' || c == '\r'; }
inline char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string lower_case(std::string_view text);

/// Compares without regard to the case of `word`.
bool is_keyword(std::string_view word, std::string_view lower_case_keyword);

/// Whether it has a control character other than a tab.
bool is_binary(std::string_view word);

/// Without blanks and line breaks at either end.
std::string_view trimmed(std::string_view text);

/// Trimmed, and without one pair of enclosing quotation marks.
std::string_view unquoted(std::string_view text);

std::string_view without_byte_order_mark(std::string_view text);

/// In quotation marks and fit for a message: short, with bytes outside ASCII escaped.
std::string excerpt(std::string_view text);

/// The whole word as a number. Also reads "+1", Fortran's "1D-3", Mathematica's "1*^-3" and Visual
/// C++'s "1.#IND".
std::optional<double> to_number(std::string_view word);

/// The whole word as a number of digits alone.
std::optional<std::size_t> to_count(std::string_view word);

/// Whether the word would be a number if its comma were a point.
bool has_decimal_comma(std::string_view word);

}  // namespace shadecast
