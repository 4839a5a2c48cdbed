#include "shaderlab/parse/tokens.h"

#include <algorithm>

#include "io/error.h"

namespace shadecast::shaderlab {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

/// A string that is never closed ends with its line.
std::size_t string_length(std::string_view text) {
  const std::size_t end = std::min(text.find_first_of("\"\n", 1), text.size());
  return end < text.size() && text[end] == '"' ? end + 1 : end;
}

std::size_t number_length(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size()) {
    const char c = text[length];
    const bool exponent_sign = (c == '-' || c == '+') && (text[length - 1] | 0x20) == 'e';
    if (!is_digit(c) && !is_letter(c) && c != '.' && !exponent_sign) break;
    ++length;
  }
  return length;
}

std::string with_plain_spaces(std::string_view bytes) {
  // Code copied from web pages has no-break, ideographic and zero-width spaces.
  constexpr std::string_view spaces[] = {
      "\xEF\xBB\xBF", "\xC2\xA0", "\xE3\x80\x80", "\xE2\x80\x8B", "\t", "\f", "\v"};
  std::string text;
  while (!bytes.empty()) {
    const std::size_t plain =
        std::min(bytes.find_first_of("\t\f\v\r\xC2\xE2\xE3\xEF"), bytes.size());
    text += bytes.substr(0, plain);
    if (bytes.remove_prefix(plain); bytes.empty()) break;
    const auto* space = std::ranges::find_if(spaces, [&](auto s) { return bytes.starts_with(s); });
    const bool is_space = space != std::end(spaces);
    if (!bytes.starts_with("\r\n")) text += is_space ? ' ' : bytes[0] == '\r' ? '\n' : bytes[0];
    bytes.remove_prefix(is_space ? space->size() : 1);
  }
  return text;
}

}  // namespace

std::string read_source(const Path& path) {
  return clean_source(read_file(path).bytes, path.native());
}

std::string clean_source(std::string_view bytes, std::string_view name) {
  if (bytes.size() > max_source_bytes) {
    throw Error("{}: a shader may have {} MiB of text, and this has more", name,
                max_source_bytes >> 20);
  }
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    throw Error("{}: this is UTF-16 text; save it as UTF-8", name);
  }
  if (bytes.find('\0') != std::string_view::npos) {
    throw Error("{}: this is not text; name a shader's source file", name);
  }
  const std::string plain = with_plain_spaces(bytes);
  std::string text;
  for (std::string_view rest = plain; !rest.empty();) {
    std::size_t length =
        rest[0] == '"' ? string_length(rest) : std::min(rest.find_first_of("\"/", 1), rest.size());
    if (rest.starts_with("//")) {
      length = std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      if (rest.find("*/", 2) == std::string_view::npos) {
        throw Error("{}:{}: this comment has no end; add */", name,
                    std::ranges::count(text, '\n') + 1);
      }
      length = rest.find("*/", 2) + 2;
      text.append(std::ranges::count(rest.substr(0, length), '\n'), '\n') += ' ';
    } else {
      text += rest.substr(0, length);
    }
    rest.remove_prefix(length);
  }
  return text;
}

std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  int line = 1;
  bool in_directive = false;
  for (std::size_t length = 1; !source.empty(); source.remove_prefix(length)) {
    const char c = source[0], next = source.size() > 1 ? source[1] : ' ';
    length = 1;
    if (c == '\n') {
      ++line;
      in_directive &= !tokens.empty() && tokens.back() == "\\" && tokens.back().line == line - 1;
    }
    if (c == ' ' || c == '\n') continue;
    in_directive |= c == '#';
    Token::Kind kind = Token::Kind::symbol;
    if (is_letter(c)) {
      kind = Token::Kind::word;
      while (length < source.size() && (is_letter(source[length]) || is_digit(source[length]))) {
        ++length;
      }
    } else if (is_digit(c) || (c == '.' && is_digit(next))) {
      kind = Token::Kind::number;
      length = number_length(source);
    } else if (c == '"') {
      kind = Token::Kind::string;
      length = string_length(source);
    } else if (source.starts_with("<<=") || source.starts_with(">>=")) {
      length = 3;
    } else if (std::string_view(next == '=' ? "+-*/%=!<>&|^"
                                : next == c ? "+-<>&|"
                                            : "")
                   .find(c) != std::string_view::npos) {
      length = 2;
    }
    tokens.push_back({kind, source.substr(0, length), line, in_directive});
  }
  tokens.push_back({Token::Kind::end, source, line, false});
  return tokens;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && is_letter(text[0]) &&
         std::ranges::all_of(text, [](char c) { return is_letter(c) || is_digit(c); });
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
  return result;
}

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return result;
}

}  // namespace shadecast::shaderlab
