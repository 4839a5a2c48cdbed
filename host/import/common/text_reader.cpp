#include "import/common/text_reader.h"

#include <fast_float/fast_float.h>

#include <algorithm>

namespace shadecast {
namespace {

const char* after_line_break(const char* at, const char* end) {
  if (at == end) return at;
  return at + (*at == '\r' && at + 1 != end && at[1] == '\n' ? 2 : 1);
}

}  // namespace

TextReader::TextReader(std::string_view text, std::string_view name, Syntax syntax)
    : name_(name), wavefront_(syntax == Syntax::wavefront) {
  text = without_byte_order_mark(text);
  // A C string's terminator, or the end-of-file mark of DOS.
  if (text.ends_with('\0') || text.ends_with('\x1a')) text.remove_suffix(1);
  begin_ = at_ = text.data();
  end_ = begin_ + text.size();
}

bool TextReader::next_word() {
  while (at_line_end()) {
    if (at_ == end_) return false;
    skip_line();
  }
  return true;
}

void TextReader::skip_line() {
  while (at_ != end_ && !is_line_break(*at_)) ++at_;
  at_ = after_line_break(at_, end_);
}

std::string_view TextReader::word() {
  if (at_line_end()) return {};
  const char* start = at_;
  while (!ends_word(at_)) ++at_;
  return {start, static_cast<std::size_t>(at_ - start)};
}

std::string_view TextReader::rest_of_line() {
  at_line_end();
  const char* start = at_;
  at_ = std::find_if(at_, end_, is_line_break);
  const std::string_view rest(start, at_);
  return trimmed(wavefront_ ? rest.substr(0, std::min(rest.find(" # "), rest.find("\t# "))) : rest);
}

double TextReader::number() {
  if (at_line_end()) fail_on({}, "a number");
  double value = 0;
  const char* stop = fast_float::from_chars(at_, end_, value).ptr;
  // A comment may touch the number, but "1.#IND" is not one.
  if (stop != at_ && (ends_word(stop) || (wavefront_ && *stop == '#' && stop[-1] != '.'))) {
    at_ = stop;
    return value;
  }
  const std::string_view found = word();
  const std::optional<double> unusual = to_number(found);
  if (!unusual) fail_on(found, "a number");
  return *unusual;
}

void TextReader::fail_on(std::string_view found, std::string_view expected) const {
  if (found.empty() && trimmed(remainder()).empty()) {
    fail("the file ends where {} should be, so it is truncated; fetch or export it again",
         expected);
  }
  if (found.empty()) fail("the line ends where {} should be; export the file again", expected);
  if (has_decimal_comma(found)) {
    fail("{} has a decimal comma; export the file with decimal points, as in an English locale",
         excerpt(found));
  }
  if (is_binary(found)) {
    fail("there is binary data where {} should be, so the file is damaged or in another format",
         expected);
  }
  fail("expected {} but found {}; {}", expected, excerpt(found),
       at_ == end_ ? "the file may be truncated" : "correct it or export the file again");
}

/// Null unless only blanks follow the backslash on its line.
const char* TextReader::after_continuation(const char* backslash) const {
  const char* at = std::find_if_not(backslash + 1, end_, is_blank);
  return at == end_ || is_line_break(*at) ? after_line_break(at, end_) : nullptr;
}

void TextReader::skip_continuations() {
  while (at_ != end_ && *at_ == '\\') {
    const char* next = after_continuation(at_);
    if (next == nullptr) return;
    at_ = std::find_if_not(next, end_, is_blank);
  }
}

std::string TextReader::where() const {
  std::size_t line = 1;
  for (const char* at = begin_; at != at_; ++at) {
    if (*at == '\n' || (*at == '\r' && (at + 1 == end_ || at[1] != '\n'))) ++line;
  }
  return fmt::format("{}:{}", name_, line);
}

}  // namespace shadecast
