#pragma once

#include <map>

#include "shaderlab/parse/tokens.h"

namespace shadecast::shaderlab {

/// HLSL as tokens whose text can be replaced. It knows brackets, and no more of the grammar.
class TokenEditor {
 public:
  /// `source` must outlive the editor.
  explicit TokenEditor(std::string_view source);

  std::size_t size() const { return tokens_.size() - 1; }
  /// Outside the text, on either side, this is an `end`.
  const Token& operator[](std::size_t i) const { return tokens_[std::min(i, size())]; }
  /// How many brackets are open before a token.
  std::size_t depth(std::size_t i) const { return depths_[std::min(i, size())]; }
  /// The bracket that closes the one at `i`, or else `i`.
  std::size_t closing(std::size_t i) const { return i < size() ? std::max(i, partners_[i]) : i; }

  /// The start of the variable, such as a.b[c], that ends before `end`. Else `end`.
  std::size_t variable_before(std::size_t end) const;
  /// The first token from `i` on that ends an expression which starts there.
  std::size_t expression_end(std::size_t i, bool at_comma = true) const;
  /// The first token and the end of each item in the brackets that open at `open`.
  std::vector<std::pair<std::size_t, std::size_t>> items(std::size_t open) const;
  /// The tokens as they were, on one line.
  std::string quote(std::size_t first, std::size_t end) const;

  /// What will stand for a token.
  std::string& text(std::size_t i);
  std::string result() const;

 private:
  std::string_view source_;
  std::vector<Token> tokens_;
  std::vector<std::size_t> partners_;  ///< Of brackets; else 0.
  std::vector<std::size_t> depths_;
  std::map<std::size_t, std::string> replacements_;
};

}  // namespace shadecast::shaderlab
