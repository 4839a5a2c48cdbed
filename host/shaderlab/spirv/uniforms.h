#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shadecast::shaderlab {

/// In a name that glslang is given, this follows the name that was written.
inline constexpr std::string_view name_ending = "_shadecast_";

inline std::string written_name(const std::string& name) {
  return name.substr(0, name.find(name_ending));
}

enum class UniformKind : std::uint8_t { numbers, texture, sampler_state };

/// A variable that a material sets. Each of its scalars is one float, matrices row by row.
struct Uniform {
  std::string name;
  unsigned offset = 0;
  unsigned count = 0;
  UniformKind kind = UniformKind::numbers;
  bool is_read = false;    ///< The picture depends on it.
  bool needs_uvs = false;  ///< It is a texture that is read at the mesh's texture coordinates.
};

/// Whether it is one of Unity's variables that may change with the camera, besides the matrices.
bool follows_eye(std::string_view name);

/// Gives uniforms their places. No name from the shader goes into generated code.
class UniformLayout {
 public:
  /// The C for a uniform's scalar number `index`, which is C too.
  std::string reference(const std::string& name, unsigned count, UniformKind kind,
                        const std::string& index);

  std::vector<Uniform> uniforms;
};

}  // namespace shadecast::shaderlab
