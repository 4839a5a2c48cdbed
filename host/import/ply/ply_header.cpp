#include "import/ply/ply_header.h"

#include <algorithm>

namespace shadecast {
namespace {

PlyType to_type(std::string_view word, const TextReader& text) {
  using enum PlyType::Kind;
  constexpr struct {
    std::string_view name;
    std::string_view sized_name;
    PlyType type;
  } types[] = {
      {"char", "int8", {signed_integer, 1}},   {"uchar", "uint8", {unsigned_integer, 1}},
      {"short", "int16", {signed_integer, 2}}, {"ushort", "uint16", {unsigned_integer, 2}},
      {"int", "int32", {signed_integer, 4}},   {"uint", "uint32", {unsigned_integer, 4}},
      {"int64", "int64", {signed_integer, 8}}, {"uint64", "uint64", {unsigned_integer, 8}},
      {"half", "float16", {real, 2}},          {"float", "float32", {real, 4}},
      {"double", "float64", {real, 8}},
  };
  for (const auto& known : types) {
    if (is_keyword(word, known.name) || is_keyword(word, known.sized_name)) return known.type;
  }
  text.fail_on(word, "a number type such as uchar, int or float");
}

PlyEncoding read_encoding(TextReader& text) {
  const std::string_view word = text.word();
  if (is_keyword(word, "ascii")) return PlyEncoding::ascii;
  if (is_keyword(word, "binary_little_endian")) return PlyEncoding::little_endian;
  if (is_keyword(word, "binary_big_endian")) return PlyEncoding::big_endian;
  text.fail_on(word, "ascii, binary_little_endian or binary_big_endian");
}

PlyElement read_element(TextReader& text) {
  PlyElement element{lower_case(text.word())};
  const std::string_view word = text.word();
  const std::optional<std::size_t> count = to_count(word);
  if (!count) text.fail_on(word, "the element's count");
  element.count = *count;
  return element;
}

PlyProperty read_property(TextReader& text) {
  PlyProperty property{};
  std::string_view word = text.word();
  if (is_keyword(word, "list")) {
    property.count_type = to_type(text.word(), text);
    word = text.word();
  }
  property.type = to_type(word, text);
  property.name = lower_case(text.word());
  return property;
}

/// A binary body may begin with the byte of a line feed, which a lone CR must not swallow.
std::string_view take_body(std::string_view file, TextReader& text, bool lone_cr) {
  text.rest_of_line();
  if (!lone_cr || !text.accept('\r')) text.skip_line();
  return file.substr(text.position() - file.data());
}

void require_room(const Source& source, const PlyHeader& header) {
  const bool ascii = header.encoding == PlyEncoding::ascii;
  // In text a value takes a digit and a blank, but the last blank may be missing.
  auto room = static_cast<double>(header.body.size() + (ascii ? 1 : 0));
  for (const PlyElement& element : header.elements) {
    for (const PlyProperty& property : element.properties) {
      room -= static_cast<double>(element.count) *
              (ascii ? 2 : property.count_type.value_or(property.type).size);
    }
    if (room >= 0) continue;
    source.fail(
        "the header's count of {} for element {} is more than the file can hold, so it is "
        "truncated or the count is wrong; fetch or export it again",
        element.count, excerpt(element.name));
  }
}

}  // namespace

const PlyElement* PlyHeader::find(std::string_view name) const {
  const auto found = std::find_if(elements.begin(), elements.end(), [&](const PlyElement& element) {
    return element.name == name && element.count > 0;
  });
  return found == elements.end() ? nullptr : &*found;
}

PlyHeader read_ply_header(const Source& source, TextReader& text) {
  text.next_word();
  const std::string_view magic = text.word();
  if (!is_keyword(magic, "ply")) text.fail_on(magic, "\"ply\", with which a PLY file begins,");
  text.rest_of_line();
  const bool lone_cr = text.remainder().starts_with('\r') && !text.remainder().starts_with("\r\n");

  PlyHeader header;
  std::optional<PlyEncoding> encoding;
  for (;; text.skip_line()) {
    text.next_word();
    const std::string keyword = lower_case(text.word());
    if (keyword == "end_header") break;
    if (keyword == "format") {
      encoding = read_encoding(text);
    } else if (keyword == "element") {
      header.elements.push_back(read_element(text));
    } else if (keyword == "property") {
      if (header.elements.empty()) text.fail_on(keyword, "an element");
      header.elements.back().properties.push_back(read_property(text));
    } else if (keyword == "comment") {
      if (is_keyword(text.word(), "texturefile")) {
        header.textures.push_back(unquoted(text.rest_of_line()));
      }
    } else if (keyword.empty() || is_binary(keyword) || to_number(keyword)) {
      // Other words pass: old versions of Blender wrote comments without the keyword.
      text.fail_on(keyword, "\"end_header\"");
    }
  }
  if (!encoding) text.fail("the header has no format line; export the file again");
  header.encoding = *encoding;
  header.body = take_body(source.file().bytes, text, lone_cr);
  require_room(source, header);
  return header;
}

}  // namespace shadecast
