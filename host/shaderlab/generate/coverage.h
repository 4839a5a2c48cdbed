#pragma once

#include "shaderlab/generate/generate.h"
#include "shaderlab/spirv/stage.h"

namespace shadecast::shaderlab {

struct CompiledPass {
  PassPlan plan;
  Stage vertex;
  Stage fragment;
  bool moves = false;
};

/// Says which faces the passes draw, whether they hide what lies behind, and which is the body.
/// An outline that counts on the order of the passes is turned into one that counts on distance.
void describe_coverage(const ShaderPlan& plan, std::vector<CompiledPass>& passes,
                       GeneratedShader& shader);

}  // namespace shadecast::shaderlab
