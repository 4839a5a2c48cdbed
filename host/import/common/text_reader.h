#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "import/common/words.h"
#include "io/error.h"

namespace shadecast {

/// A cursor over the words and numbers of a text file. Lines end in LF, CRLF or CR.
///
/// Nothing but `skip_line` and `next_word` leaves the current line. Lines are counted
/// only when there is an error to report.
class TextReader {
 public:
  enum class Syntax : std::uint8_t {
    plain,
    wavefront,  ///< "#" starts a comment, and a backslash at the end of a line continues it.
  };

  /// Both views must outlive the reader.
  TextReader(std::string_view text, std::string_view name, Syntax syntax = Syntax::plain);

  /// Moves to the next word, on this line or a later one. False at the end of the text.
  bool next_word();

  /// Drops the rest of this line, with its line break.
  void skip_line();

  /// Whether this line has no more words. Moves past blanks.
  bool at_line_end() {
    while (at_ != end_ && is_blank(*at_)) ++at_;
    if (wavefront_ && at_ != end_ && *at_ == '\\') skip_continuations();
    return at_ == end_ || is_line_break(*at_) || (wavefront_ && *at_ == '#');
  }

  /// Empty at the end of the line.
  std::string_view word();

  /// Trimmed. Only a "#" between blanks starts a comment here, as "Material #25" is a usual name.
  std::string_view rest_of_line();

  double number();

  /// Reads digits with an optional sign, and stops at whatever follows them.
  std::int64_t integer() {
    const bool has_sign = at_ != end_ && (*at_ == '-' || *at_ == '+');
    const char* const digits = has_sign ? at_ + 1 : at_;
    const char* stop = digits;
    std::uint64_t value = 0;
    for (; stop != end_ && is_digit(*stop); ++stop) value = value * 10 + (*stop - '0');
    constexpr int max_digits = 18;  // What cannot overflow.
    if (stop == digits || stop - digits > max_digits) fail_on(word(), "a whole number");
    const bool negative = *std::exchange(at_, stop) == '-';
    return static_cast<std::int64_t>(negative ? -value : value);
  }

  /// Moves past `c` if it comes next.
  bool accept(char c) {
    if (at_ == end_ || *at_ != c) return false;
    ++at_;
    return true;
  }

  bool at_word_end() const { return ends_word(at_); }
  std::string_view remainder() const { return {at_, static_cast<std::size_t>(end_ - at_)}; }
  const char* position() const { return at_; }
  void seek(const char* position) { at_ = position; }

  /// Throws "<file>:<line>: <message>".
  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    throw Error("{}: {}", where(), fmt::format(format, std::forward<Args>(args)...));
  }

  /// Explains why `found`, which is empty at the end of a line, is not the `expected` thing.
  [[noreturn]] void fail_on(std::string_view found, std::string_view expected) const;

 private:
  bool ends_word(const char* at) const {
    if (at == end_ || is_blank(*at) || is_line_break(*at)) return true;
    return wavefront_ && *at == '\\' && after_continuation(at) != nullptr;
  }

  const char* after_continuation(const char* backslash) const;
  void skip_continuations();
  std::string where() const;

  const char* begin_;
  const char* at_;
  const char* end_;
  std::string_view name_;
  bool wavefront_;
};

}  // namespace shadecast
