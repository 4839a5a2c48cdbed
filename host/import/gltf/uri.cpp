#include "import/gltf/uri.h"

#include <array>
#include <charconv>
#include <cstdint>

namespace shadecast::gltf {
namespace {

/// A percent sign without two hexadecimal digits stands for itself.
std::string decode_percents(std::string_view text) {
  std::string decoded;
  decoded.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char* digits = text.data() + i + 1;
    std::uint8_t byte = 0;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return decoded;
}

constexpr std::uint8_t not_a_digit = 0xFF;

constexpr std::array<std::uint8_t, 256> base64_digits = [] {
  constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> digits{};
  digits.fill(not_a_digit);
  for (std::size_t i = 0; i < alphabet.size(); ++i) digits[alphabet[i]] = i;
  digits['-'] = digits['+'];  // The alphabet for URLs.
  digits['_'] = digits['/'];
  return digits;
}();

std::string decode_base64(std::string_view text, const Value& uri) {
  text = text.substr(0, text.find_last_not_of("= \r\n") + 1);
  std::string bytes(text.size() / 4 * 3 + 2, '\0');
  std::size_t size = 0;
  std::uint32_t bits = 0;
  int bit_count = 0;
  for (const char c : text) {
    const std::uint8_t digit = base64_digits[static_cast<std::uint8_t>(c)];
    if (digit == not_a_digit) {
      if (c == ' ' || c == '\r' || c == '\n') continue;
      uri.fail("the data URI has a character that is not base64");
    }
    bits = bits << 6 | digit;
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      bytes[size++] = static_cast<char>(bits >> bit_count);
    }
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace

std::optional<Blob> read_data_uri(const Value& uri) {
  const std::string_view text = uri.text();
  if (!text.starts_with("data:")) return std::nullopt;
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) uri.fail("the data URI has no comma before its data");
  const std::string_view data = text.substr(comma + 1);
  if (!text.substr(0, comma).ends_with(";base64")) return Blob::from(decode_percents(data));
  const bool has_escapes = data.find('%') != std::string_view::npos;
  return Blob::from(has_escapes ? decode_base64(decode_percents(data), uri)
                                : decode_base64(data, uri));
}

std::string file_name_of(const Value& uri, Source& source) {
  const std::string written(uri.text()), decoded = decode_percents(written);
  if (decoded.find('\0') != std::string::npos) uri.fail("the file name has a zero byte");
  // Many exporters write names as they are, and a name may hold "%20" itself.
  const bool literal = decoded != written && !source.find(decoded) && source.find(written);
  return literal ? written : decoded;
}

void mention_file(const Value& uri, Source& source) {
  const std::string_view text = uri.text_or("");
  if (text.starts_with("data:")) return;
  source.mention(text);
  source.mention(decode_percents(text));
}

}  // namespace shadecast::gltf
