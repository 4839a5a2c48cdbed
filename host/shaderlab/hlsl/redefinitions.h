#pragma once

#include "shaderlab/parse/token_editor.h"

namespace shadecast::shaderlab {

/// Renames each function of our includes that the user defines too. Unity's compiler lets
/// Pow5(float) stand beside its own Pow5(half); to glslang the two are one.
void yield_to_users_functions(TokenEditor& text);

}  // namespace shadecast::shaderlab
