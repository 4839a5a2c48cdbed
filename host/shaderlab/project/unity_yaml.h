#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/files.h"

namespace shadecast::shaderlab {

/// A value in one of Unity's YAML files. A key may come twice in a mapping, as in Unity 5's files.
struct YamlNode {
  std::string key;   ///< Empty in a list.
  std::string text;  ///< Of a scalar.
  std::vector<YamlNode> children;

  /// An empty node if there is none.
  const YamlNode& operator[](std::string_view name) const;
};

/// With line feeds alone at the ends of its lines, and without a byte-order mark.
Blob read_yaml_text(const Path& path);

/// Reads one document, which starts at `first_line` of `file`.
YamlNode parse_unity_yaml(std::string_view text, std::string_view file, std::size_t first_line);

}  // namespace shadecast::shaderlab
