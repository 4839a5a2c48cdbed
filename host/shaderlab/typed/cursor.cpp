#include "shaderlab/typed/cursor.h"

#include <charconv>

namespace shadecast::shaderlab {
namespace {

/// Of brackets, blocks and chains of operators together. Each level takes a few frames of stack.
constexpr int deepest_nesting = 1000;

int whole_number(const Token& token) {
  int number = 0;
  std::from_chars(token.text.data(), token.text.data() + token.text.size(), number);
  return std::min(number, 1 << 30);
}

}  // namespace

void Cursor::Nesting::deepen() {
  if (++in_.depth_ > deepest_nesting) {
    throw Error("this is nested more than {} deep; split it into statements", deepest_nesting);
  }
}

Cursor::Cursor(std::string_view source) {
  const std::vector<Token> all = tokenize(source);
  int file = 0, shift = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i + 3 < all.size() && all[i] == "#" && all[i + 1] == "line") {
      shift = whole_number(all[i + 2]) - all[i].line - 1;
      file = whole_number(all[i + 3]);
    }
    if (all[i].in_directive) continue;
    tokens_.push_back(all[i]);
    tokens_.back().line += shift;
    files_.push_back(file);
    // That is how the preprocessor prints a byte which HLSL does not have.
    if (i > 0 && all[i - 1] == "bad" && all[i] == "token") {
      throw HlslError(file, tokens_.back().line,
                      "HLSL takes only ASCII outside comments; retype accents, dashes and "
                      "punctuation");
    }
  }
}

const Token& Cursor::take() { return at_end() ? peek() : tokens_[position++]; }

bool Cursor::accept(std::string_view text) {
  if (peek() != text) return false;
  take();
  return true;
}

void Cursor::expect(std::string_view text) {
  if (!accept(text)) expected(fmt::format("\"{}\"", text));
}

std::string Cursor::word() {
  if (!peek().is_word()) expected("a name");
  return std::string(take().text);
}

void Cursor::skip_group(std::string_view open, std::string_view close) {
  expect(open);
  for (int depth = 1; depth > 0; take()) {
    if (at_end()) expect(close);
    depth += (peek() == open) - (peek() == close);
  }
}

std::string Cursor::line_directive() const {
  return fmt::format("\n#line {} {}\n", peek().line, files_[position]);
}

HlslError Cursor::error(const std::string& message) const {
  const std::size_t last = std::max<std::size_t>(position, 1) - 1;
  return {files_[last], tokens_[last].line, message};
}

void Cursor::expected(std::string_view what) {
  constexpr std::size_t longest_quote = 40;
  const std::string found = at_end() ? "the end of the program"
                                     : fmt::format("'{}'", peek().text.substr(0, longest_quote));
  // What a statement lacks belongs on its own line, not on the next one's.
  if (what != "\";\"") take();
  throw Error("syntax error: expected {}, but found {}", what, found);
}

}  // namespace shadecast::shaderlab
