#pragma once

#include "kernel/shader/shader_look.h"
#include "shaderlab/parse/plan.h"
#include "shaderlab/spirv/uniforms.h"

namespace shadecast::shaderlab {

/// What cuts holes into a shader that would else be opaque.
enum class Cutout : std::uint8_t {
  none,
  texture,         ///< The main texture's alpha is below _Cutoff.
  tinted_texture,  ///< That times the main colour's is.
  other,           ///< Only running it tells.
};

/// All of a shader's passes as C.
struct GeneratedShader {
  std::string code;  ///< It follows `shader_library`.
  std::vector<Uniform> uniforms;
  ShaderTraits traits;
  bool blends = false;  ///< No pass hides what lies behind.
  Cutout cutout = Cutout::none;
  int pass_count = 0;
  std::uint32_t moving_passes = 0;  ///< One bit for each that may move vertices.
  int body_pass = 0;  ///< It draws the mesh itself, and so gives the shadow its shape.
  bool body_draws_front = true;
  float offset = 0.0f;  ///< The body's, as in `PassState`.
  /// Where vertices go depends on the camera or the lights through more than a matrix.
  bool moves_with_eye = false;
  std::vector<Warning> warnings;
};

/// Runs the HLSL compiler. An error names the user's file and line.
GeneratedShader generate_shader(const ShaderPlan& plan);

// For the cache.
std::string to_text(const ShaderPlan& plan);
std::string to_text(const GeneratedShader& shader);
GeneratedShader generated_from_text(const std::string& text);

}  // namespace shadecast::shaderlab
