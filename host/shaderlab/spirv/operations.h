#pragma once

#include "shaderlab/spirv/scalar_code.h"
#include "shaderlab/spirv/spirv_module.h"

namespace shadecast::shaderlab {

/// A SPIR-V value of any type, flattened. A matrix goes by SPIR-V's columns, which are HLSL's rows.
using Scalars = std::vector<ScalarCode::Id>;

/// What is known of a function so far.
struct Values {
  const SpirvModule& module;
  ScalarCode& code;
  std::map<SpirvId, Scalars> scalars;
  std::map<SpirvId, SpirvId> types;
};

/// The result of an instruction that only computes. Throws for one that is not supported.
Scalars compute_operation(Values& values, const Instruction& in);

/// `choices[index]`, or the first where `index` is out of range.
ScalarCode::Id select(ScalarCode& code, const Scalars& choices, ScalarCode::Id index);

/// The name in the origin of what a lookup in `sampler` gives.
inline std::string texel_origin(const std::string& sampler) { return sampler + "[]"; }

}  // namespace shadecast::shaderlab
