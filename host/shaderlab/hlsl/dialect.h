#pragma once

#include <string>
#include <string_view>

namespace shadecast::shaderlab {

/// Rewrites what Unity's compiler takes and glslang refuses or gets wrong. Lines keep their
/// numbers.
std::string adapt_to_glslang(std::string_view hlsl);

}  // namespace shadecast::shaderlab
