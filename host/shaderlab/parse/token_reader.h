#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/error.h"
#include "shaderlab/parse/tokens.h"

namespace shadecast::shaderlab {

/// Steps through ShaderLab. Each complaint names the line and what stands there.
class TokenReader {
 public:
  /// `source` must outlive the reader.
  TokenReader(std::string_view source, const Path& path)
      : tokens_(tokenize(source)), file_(path.string()) {}

  const Token& peek() const { return tokens_[position_]; }
  bool at_end() const { return peek().kind == Token::Kind::end; }

  const Token& take() { return at_end() ? peek() : tokens_[position_++]; }

  /// Takes the next token if it is this one, in any letter case.
  bool accept(std::string_view lower_text) {
    if (lower(peek().text) != lower_text) return false;
    take();
    return true;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) expected(fmt::format("\"{}\"", symbol));
  }

  std::string word(std::string_view what) {
    if (!peek().is_word()) expected(what);
    return std::string(take().text);
  }

  std::string string(std::string_view what) {
    const std::string_view text = peek().text;
    if (text.size() < 2 || text.front() != '"' || text.back() != '"') expected(what);
    take();
    return std::string(text.substr(1, text.size() - 2));
  }

  double number() {
    const double sign = accept("-") ? -1.0 : 1.0;
    accept("+");
    std::string_view text = peek().text;
    if (text.ends_with('f') || text.ends_with('F')) text.remove_suffix(1);
    double value = 0.0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !(std::abs(value) < 1e38)) {
      expected("a number");
    }
    take();
    return sign * value;
  }

  /// Passes over everything from `open` to its partner.
  void skip_group(std::string_view open, std::string_view close) {
    expect(open);
    for (int depth = 1; depth > 0; take()) {
      if (at_end()) expect(close);
      depth += (peek() == open) - (peek() == close);
    }
  }

  [[noreturn]] void expected(std::string_view what) const {
    constexpr std::size_t longest_quote = 40;
    const bool plain = std::ranges::none_of(peek().text, [](char c) { return (c & 0x80) != 0; });
    fail(peek().line,
         fmt::format("expected {}, but found {}", what,
                     at_end() ? "the end of the file"
                     : plain  ? fmt::format("'{}'", peek().text.substr(0, longest_quote))
                              : "a character that is not ASCII"));
  }

  [[noreturn]] void fail(int line, std::string_view message) const {
    throw Error("{}:{}: {}", file_, line, message);
  }

 private:
  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  std::string file_;
};

}  // namespace shadecast::shaderlab
