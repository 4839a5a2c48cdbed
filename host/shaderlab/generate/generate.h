#pragma once

#include "shader/shader_look.h"
#include "shaderlab/parse/plan.h"
#include "shaderlab/spirv/uniforms.h"

namespace shadecast::shaderlab {

/// What cuts holes into a shader that would else be opaque.
enum class Cutout : std::uint8_t {
  none,
  texture,         ///< The alpha of _MainTex is below _Cutoff.
  tinted_texture,  ///< The alpha of _MainTex * _Color is.
  other,
};

/// All of a shader's passes as C.
struct GeneratedShader {
  std::string code;  ///< It follows `shader_library`.
  std::vector<Uniform> uniforms;
  ShaderTraits traits;
  bool blends = false;  ///< No pass hides what lies behind.
  Cutout cutout = Cutout::none;
  std::vector<Warning> warnings;
};

/// Runs the HLSL compiler. An error names the user's file and line.
GeneratedShader generate_shader(const ShaderPlan& plan);

// For the cache.
std::string to_text(const ShaderPlan& plan);
std::string to_text(const GeneratedShader& shader);
GeneratedShader generated_from_text(const std::string& text);

}  // namespace shadecast::shaderlab
