#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/files.h"

namespace shadecast::shaderlab {

struct Property {
  enum class Type : std::uint8_t { number, integer, color, vector, texture, cube, other_texture };

  /// Such as [KeywordEnum(A, B)].
  struct Attribute {
    std::string name;  ///< In lower case.
    std::vector<std::string> arguments;
  };

  std::string name;
  std::string label;
  std::string type_name;  ///< As in Unity's manual, such as "Range".
  Type type = Type::number;
  std::array<double, 4> value{};  ///< The default, unless it is a texture.
  std::string default_texture;    ///< Such as "white".
  std::optional<std::array<double, 2>> range;
  std::vector<Attribute> attributes;

  bool is_texture() const { return type >= Type::texture; }
  /// Null if it has none of that name.
  const Attribute* attribute(std::string_view lower_name) const;
};

/// HLSL between two keywords.
struct CodeBlock {
  std::string text;
  int line = 0;
  bool cg = true;  ///< CGPROGRAM or CGINCLUDE, which get Unity's variables without asking.
};

/// Such as "Blend One [_Destination]".
struct Command {
  std::vector<std::string> arguments;  ///< In lower case, but a property as "[_Name".
  int line = 0;
};

/// By lower-case name. A tag's name starts with "tag ".
using Commands = std::map<std::string, Command>;

/// A Pass, or a surface shader's program.
struct PassSource {
  Commands commands;  ///< With those of the blocks around it.
  std::optional<CodeBlock> program;
  int line = 0;
  std::string name;
};

struct SubShader {
  Commands commands;
  std::vector<PassSource> passes;
};

/// The ShaderLab around a shader's programs.
struct ShaderFile {
  Path path;
  std::string name;
  std::vector<Property> properties;
  std::vector<CodeBlock> shared_code;  ///< CGINCLUDE and HLSLINCLUDE.
  std::vector<SubShader> subshaders;

  /// Null if there is none.
  const Property* property(std::string_view name) const;
  /// The name of the one marked [MainTexture], or else _MainTex or _BaseMap.
  std::string main_texture() const;
  /// The name of the one marked [MainColor], or else _Color or _BaseColor.
  std::string main_color() const;
};

// These need no compiler.
ShaderFile parse_shader(std::string_view source, const Path& path);
ShaderFile read_shader_file(const Path& path);

}  // namespace shadecast::shaderlab
