#pragma once

#include "shaderlab/parse/plan.h"

namespace shadecast::shaderlab {

/// Gives a surface shader's pass the vertex and fragment functions that Unity would generate around
/// its `surf`, and the state that its options ask for.
void expand_surface(PassPlan& pass, std::vector<Warning>& warnings);

}  // namespace shadecast::shaderlab
