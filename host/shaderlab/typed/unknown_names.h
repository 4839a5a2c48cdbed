#pragma once

#include <string>
#include <string_view>

namespace shadecast::shaderlab {

/// The message for a name that nothing declares. It says so if the name is Unity's or HLSL's own.
std::string unknown_name(std::string_view name);

}  // namespace shadecast::shaderlab
