#pragma once

#include "shaderlab/parse/plan.h"

namespace shadecast::shaderlab {

/// Reads Cull, Blend and the like. Gives nothing for a pass that cannot be drawn, and says why in
/// the plan's warnings.
std::optional<PassState> read_pass_state(const Commands& commands, const Variant& variant,
                                         ShaderPlan& plan);

}  // namespace shadecast::shaderlab
