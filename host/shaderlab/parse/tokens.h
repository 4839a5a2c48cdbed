#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/files.h"

namespace shadecast::shaderlab {

/// Of one file, and of one program with its includes.
inline constexpr std::size_t max_source_bytes = std::size_t{4} << 20;

/// A file's text without its byte-order mark and comments, and with plain spaces and line ends.
/// Every line keeps its number.
std::string read_source(const Path& path);

/// The cleaning that `read_source` does.
std::string clean_source(std::string_view bytes, std::string_view name);

struct Token {
  enum class Kind : std::uint8_t { word, number, string, symbol, end };

  Kind kind;
  std::string_view text;  ///< Points into the source. A string keeps its quotes.
  int line;
  bool in_directive;  ///< On a preprocessor line.

  bool operator==(std::string_view other) const { return text == other; }
  bool is_word() const { return kind == Kind::word; }
};

/// Splits cleaned ShaderLab or HLSL. The last token is an `end`.
std::vector<Token> tokenize(std::string_view source);

bool is_identifier(std::string_view text);
std::string lower(std::string_view text);
std::string upper(std::string_view text);

}  // namespace shadecast::shaderlab
