#pragma once

#include <cstdint>
#include <string>

namespace shadecast {

/// A change to one key of a document, such as "materials.red.gloss".
struct Setting {
  enum class Kind : std::uint8_t {
    json,     ///< The value is JSON, or else plain text.
    text,     ///< It is text even where it looks like JSON, as a file's name can.
    turn_on,  ///< There is no value. The key becomes true, unless it holds settings already.
  };

  std::string key;
  std::string value;
  Kind kind = Kind::json;
  /// A swept or drawn value as records have it, which is without the folders of an absolute path.
  std::string label;
};

}  // namespace shadecast
