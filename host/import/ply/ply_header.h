#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "import/common/source.h"
#include "import/common/text_reader.h"

namespace shadecast {

enum class PlyEncoding : std::uint8_t { ascii, little_endian, big_endian };

struct PlyType {
  enum class Kind : std::uint8_t { signed_integer, unsigned_integer, real };

  Kind kind;
  std::uint8_t size;  ///< In bytes.
};

struct PlyProperty {
  std::string name;  ///< In lower case.
  PlyType type;
  std::optional<PlyType> count_type;  ///< Only a list has one.
};

struct PlyElement {
  std::string name;  ///< In lower case.
  std::size_t count = 0;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  PlyEncoding encoding = PlyEncoding::ascii;
  std::vector<PlyElement> elements;  ///< The file is large enough for their counts.
  std::vector<std::string_view> textures;
  std::string_view body;

  /// The first of that name that has any records.
  const PlyElement* find(std::string_view name) const;
};

/// Leaves `text` at the body.
PlyHeader read_ply_header(const Source& source, TextReader& text);

}  // namespace shadecast
