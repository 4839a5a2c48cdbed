#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shadecast::shaderlab {

/// A variable with this in its name is the uniform that is named by what comes before.
inline constexpr std::string_view uniform_suffix = "_shadecast_uniform";

/// A variable that a material sets. Each of its scalars is one float, matrices row by row.
struct Uniform {
  std::string name;
  unsigned offset = 0;
  unsigned count = 0;
  bool is_sampler = false;
  bool is_read = false;  ///< The picture depends on it.
};

/// Gives uniforms their places. No name from the shader goes into generated code.
class UniformLayout {
 public:
  /// The C for a uniform's scalar number `index`, which is C too.
  std::string reference(const std::string& name, unsigned count, bool is_sampler,
                        const std::string& index);

  std::vector<Uniform> uniforms;
};

}  // namespace shadecast::shaderlab
