#pragma once

#include <stdexcept>

#include "shaderlab/spirv/spirv_module.h"

// HLSL to SPIR-V. Nothing else knows which compiler does that, but for dialect.h.

namespace shadecast::shaderlab {

/// A mistake in a program, at a place that its #line directives give. File 0 is our own text.
struct HlslError : std::runtime_error {
  HlslError(int file, int line, const std::string& message)
      : std::runtime_error(message), file(file), line(line) {}

  int file;
  int line;
};

enum class StageKind : std::uint8_t { vertex, fragment };

/// One function, with all that it calls inlined.
SpirvModule compile_stage(std::string_view hlsl, StageKind kind, const std::string& entry);

/// A fragment stage as written, with the names of all functions and types.
SpirvModule compile_for_names(std::string_view hlsl, const std::string& entry);

}  // namespace shadecast::shaderlab
