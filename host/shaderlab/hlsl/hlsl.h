#pragma once

#include "shaderlab/spirv/spirv_module.h"
#include "shaderlab/typed/program.h"

// The steps from HLSL to SPIR-V that glslang and spirv-opt take. Each throws an HlslError.

namespace shadecast::shaderlab {

enum class StageKind : std::uint8_t { vertex, fragment };

/// Expands the macros. Lines keep their numbers.
std::string preprocess(std::string_view hlsl, StageKind kind);

/// One function, with all that it calls inlined.
SpirvModule compile_stage(TypedProgram& program, StageKind kind, const std::string& entry);

}  // namespace shadecast::shaderlab
