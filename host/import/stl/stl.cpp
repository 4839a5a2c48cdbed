#include "import/stl/stl.h"

#include <cstring>

#include "import/common/binary_stl.h"
#include "import/common/text_reader.h"

namespace shadecast {
namespace {

using namespace binary_stl;

/// Each three positions are a triangle.
void add_solid(Source& source, std::vector<glm::dvec3> positions,
               std::vector<glm::vec4> colors = {}) {
  if (positions.empty()) return;
  Mesh mesh{.positions = std::move(positions), .colors = std::move(colors)};
  mesh.triangles.reserve(mesh.positions.size() / 3);
  for (unsigned i = 0; i < mesh.positions.size(); i += 3) {
    mesh.triangles.emplace_back(i, i + 1, i + 2);
  }
  source.add_part(std::move(mesh));
}

/// One for each corner, or none. A facet's spare bytes may hold five bits for each channel. Magics
/// announces that by "COLOR=" and a default in the header, puts red lowest, and clears the top bit.
/// VisCAM and SolidView put blue lowest, and set it.
std::vector<glm::vec4> read_colors(std::string_view bytes, std::size_t count) {
  constexpr std::string_view key = "COLOR=";
  constexpr unsigned top_bit = 0x8000;
  const std::size_t at = bytes.substr(0, header_size - 8).find(key);
  const bool is_magics = at != std::string_view::npos;
  const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(bytes[i]); };
  const auto spare = [&](std::size_t facet) -> unsigned {
    const std::size_t end = header_size + (facet + 1) * facet_size;
    return byte(end - 2) | byte(end - 1) << 8;
  };
  unsigned any_bits = 0, all_bits = 0xffff;
  for (std::size_t i = 0; i < count; ++i) {
    any_bits |= spare(i);
    all_bits &= spare(i);
  }
  // Writers that know nothing of colours leave zeros, blanks or a debugger's filler in every facet.
  const bool is_filler =
      any_bits == all_bits && (any_bits == top_bit || any_bits >> 8 == (any_bits & 255));
  const std::size_t rgba = at + key.size();
  const bool has_usual = is_magics && byte(rgba + 3) != 0;
  if (!has_usual && (is_filler || (!is_magics && (any_bits & top_bit) == 0))) return {};

  const glm::vec3 usual =
      has_usual ? glm::vec3(byte(rgba), byte(rgba + 1), byte(rgba + 2)) / 255.0f : glm::vec3(1.0f);
  std::vector<glm::vec4> colors;
  colors.reserve(3 * count);
  for (std::size_t i = 0; i < count; ++i) {
    const unsigned bits = spare(i);
    const bool has_own = !is_filler && ((bits & top_bit) == 0) == is_magics;
    const glm::vec3 own = glm::vec3(bits & 31, bits >> 5 & 31, bits >> 10 & 31) / 31.0f;
    colors.insert(colors.end(), 3,
                  {!has_own    ? usual
                   : is_magics ? own
                               : glm::vec3(own.b, own.g, own.r),
                   1});
  }
  return colors;
}

void read_binary(Source& source) {
  const std::string_view bytes = source.file().bytes;
  if (bytes.size() < header_size) source.fail("the STL header is truncated; fetch the file again");
  const std::size_t body = bytes.size() - header_size;
  std::size_t count = declared_facets(bytes);
  if (count > body / facet_size) {
    source.fail(
        "the header counts {} triangles, but the file has room for {}, so it is truncated or not "
        "STL; fetch or export it again",
        count, body / facet_size);
  }
  if (count == 0 && body > 0 && body % facet_size == 0) {
    // Streaming writers do not go back to fill in the count.
    count = body / facet_size;
    source.repair("wrong count", fmt::format("the header counts 0 of {} triangles", count));
  } else if (body > count * facet_size) {
    source.repair("skipped data",
                  fmt::format("{} bytes after the last triangle", body - count * facet_size));
  }
  source.limits().triangles.require(count, source.name());

  std::vector<glm::dvec3> positions;
  positions.reserve(3 * count);
  for (std::size_t i = 0; i < count; ++i) {
    float facet[4][3];
    std::memcpy(facet, bytes.data() + header_size + i * facet_size, sizeof facet);
    for (int k = 1; k <= 3; ++k) positions.emplace_back(facet[k][0], facet[k][1], facet[k][2]);
  }
  add_solid(source, std::move(positions), read_colors(bytes, count));
}

/// The next keyword in lower case, with "end loop" and its like joined.
std::string keyword(TextReader& text) {
  text.next_word();
  std::string word = lower_case(text.word());
  if (word == "end") word += lower_case(text.word());
  return word;
}

void expect(TextReader& text, std::string_view wanted) {
  const std::string found = keyword(text);
  if (found != wanted) text.fail_on(found, excerpt(wanted));
}

/// From after "facet" to after "endfacet".
void read_facet(TextReader& text, std::vector<glm::dvec3>& positions) {
  constexpr int words_of_normal = 4;  // Unread, since writers spell NaN in many ways.
  std::string word = keyword(text);
  for (int i = 0; i < words_of_normal && word != "outer"; ++i) word = keyword(text);
  if (word != "outer") text.fail_on(word, "\"outer loop\"");
  expect(text, "loop");
  for (int corner = 0; corner < 3; ++corner) {
    expect(text, "vertex");
    positions.push_back({text.number(), text.number(), text.number()});
  }
  expect(text, "endloop");
  expect(text, "endfacet");
}

void read_text(Source& source) {
  TextReader text(source.file().bytes, source.name());
  std::size_t triangles = 0;
  while (text.next_word()) {
    const std::string first = keyword(text);
    if (!first.starts_with("solid")) text.fail_on(first, "\"solid\"");
    text.skip_line();
    std::vector<glm::dvec3> positions;
    for (std::string word = keyword(text); !word.starts_with("endsolid"); word = keyword(text)) {
      if (word != "facet") text.fail_on(word, R"("facet" or "endsolid")");
      source.limits().triangles.require(++triangles, source.name());
      read_facet(text, positions);
    }
    text.skip_line();
    add_solid(source, std::move(positions));
  }
}

/// "solid" decides nothing, as many binary headers begin with it. But a count below 16 million
/// has a zero byte, and so has nearly every facet.
bool is_text(std::string_view bytes) {
  constexpr std::size_t sample = 1024;
  const std::string_view start = bytes.substr(0, std::min(sample, bytes.size() - 1));
  return !has_declared_size(bytes) && (!contains(start, {"\0", 1}) || contains(start, "endloop"));
}

}  // namespace

void import_stl(Source& source) {
  if (is_text(source.file().bytes)) {
    read_text(source);
  } else {
    read_binary(source);
  }
}

}  // namespace shadecast
