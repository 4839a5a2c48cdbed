#pragma once

#include <algorithm>

#include "io/error.h"
#include "shaderlab/hlsl/hlsl_error.h"
#include "shaderlab/parse/tokens.h"

namespace shadecast::shaderlab {

/// Steps through preprocessed HLSL, and knows where each token was written.
class Cursor {
 public:
  /// Counts one level of nesting for as long as it lives, and throws past the limit.
  class Nesting {
   public:
    explicit Nesting(Cursor& in) : in_(in), outer_(in.depth_) { deepen(); }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { in_.depth_ = outer_; }

    void deepen();

   private:
    Cursor& in_;
    int outer_;
  };

  /// `source` must outlive the cursor.
  explicit Cursor(std::string_view source);

  const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(position + ahead, tokens_.size() - 1)];
  }
  const Token& previous() const { return tokens_[std::max<std::size_t>(position, 1) - 1]; }
  bool at_end() const { return peek().kind == Token::Kind::end; }
  const Token& take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string word();
  /// Passes over everything from the bracket `open` to its partner.
  void skip_group(std::string_view open, std::string_view close);

  /// Whether the next token is from one of our includes.
  bool is_ours() const { return files_[position] == 0; }
  /// A #line directive for the next token, on a line of its own.
  std::string line_directive() const;
  /// At the last token that was taken.
  HlslError error(const std::string& message) const;
  [[noreturn]] void expected(std::string_view what);

  std::size_t position = 0;

 private:
  std::vector<Token> tokens_;
  std::vector<int> files_;
  int depth_ = 0;
};

}  // namespace shadecast::shaderlab
