#pragma once

#include "shaderlab/generate/coverage.h"

namespace shadecast::shaderlab {

/// Whether a URP pass asks for the main light's shadow at some other place than its own fragment's.
/// False where the code cannot be followed.
bool shifts_shadow_lookup(const CompiledPass& pass);

}  // namespace shadecast::shaderlab
