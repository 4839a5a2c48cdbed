#pragma once

#include "shaderlab/generate/generate.h"
#include "shaderlab/spirv/stage.h"

namespace shadecast::shaderlab {

/// Whether SV_POSITION may be anything but the vertex seen through the camera.
bool moves_vertices(const Stage& vertex);

/// C that defines `pass_<number>(Context*)`: it runs the vertex function at each corner and the
/// fragment function between them, and blends the result. Notes what that needs in `traits` and
/// `layout`.
std::string link_pass(const PassPlan& pass, int number, Stage vertex, Stage fragment,
                      ShaderTraits& traits, UniformLayout& layout, std::vector<Warning>& warnings);

/// C that defines `position_<number>(Context*, corner, float* out)`, which gives SV_POSITION.
std::string link_position(const PassPlan& pass, int number, Stage vertex, UniformLayout& layout,
                          GeneratedShader& shader);

}  // namespace shadecast::shaderlab
