#pragma once

#include <string>
#include <string_view>

namespace shadecast::shaderlab {

/// A variable with this in its name is the uniform that is named by what comes before.
inline constexpr std::string_view uniform_suffix = "_shadecast_uniform";

/// Rewrites what Unity's compiler takes and glslang refuses or gets wrong. Lines keep their
/// numbers.
std::string adapt_to_glslang(std::string_view hlsl);

}  // namespace shadecast::shaderlab
