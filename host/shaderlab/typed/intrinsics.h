#pragma once

#include "shaderlab/typed/output.h"

namespace shadecast::shaderlab {

/// Whether HLSL has a function of this name and number of arguments that `call_intrinsic` knows.
bool is_intrinsic(std::string_view name, std::size_t arguments);

/// Throws for arguments that HLSL does not take.
Expression call_intrinsic(Output& out, std::string_view name, const Expressions& arguments);

}  // namespace shadecast::shaderlab
