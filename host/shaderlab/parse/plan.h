#pragma once

#include <set>

#include "shaderlab/parse/shader_file.h"

namespace shadecast::shaderlab {

/// Numbered as in UnityEngine.Rendering.BlendMode.
enum class Factor : std::uint8_t {
  zero,
  one,
  dst_color,
  src_color,
  one_minus_dst_color,
  src_alpha,
  one_minus_src_color,
  dst_alpha,
  one_minus_dst_alpha,
  src_alpha_saturate,
  one_minus_src_alpha,
};

struct PassState {
  bool draws_front = true;
  bool draws_back = false;
  bool writes_depth = true;
  bool avoids_stencil = false;  ///< It draws only where an earlier pass has not.
  std::array<bool, 3> writes_channel{true, true, true};
  Factor source = Factor::one;
  Factor destination = Factor::zero;
  float offset = 0.0f;  ///< The sum of Offset's two numbers. Below 0 it wins a tie in depth.
  /// The line of a ZTest that hides the pass in Unity, unless its vertices move. Or else 0.
  int hiding_test = 0;
};

/// A pass that is to be drawn, with its keywords and state settled.
struct PassPlan {
  int line = 0;
  std::string hlsl;
  std::string vertex;
  std::string fragment;
  /// The words after "#pragma surface". `expand_surface` gives such a pass its two functions.
  std::vector<std::string> surface;
  PassState state;
  bool main_light = true;       ///< It runs for the main light.
  bool further_lights = false;  ///< It runs for each of the others.
  bool is_given_lights = true;  ///< Unity sets the light's variables for its LightMode.
  unsigned light_types = 7;     ///< One bit for each ShaderLightType that it is for.
};

/// Something that is not drawn as Unity would draw it.
struct Warning {
  int line = 0;
  std::string text;

  bool operator==(const Warning&) const = default;
};

struct ShaderPlan {
  std::vector<Path> files;  ///< The shader, then what it includes.
  std::vector<PassPlan> passes;
  std::vector<Warning> warnings;
  std::string main_texture, main_color;  ///< The names of those properties.
  bool is_universal = false;

  /// Refuses a shader that is left without a pass, giving the warnings as the reason.
  [[noreturn]] void refuse() const;
};

/// What a material chooses that changes the code.
struct Variant {
  std::map<std::string, double> numbers;  ///< Each property that is one number.
  std::vector<std::string> keywords;
  bool gamma = false;
  // From a .mat file, which may name what the shader no longer has.
  std::set<std::string> saved_keywords;
  std::set<std::string> disabled_light_modes;
};

/// Needs no compiler.
ShaderPlan plan_shader(const ShaderFile& shader, const Variant& variant);

}  // namespace shadecast::shaderlab
