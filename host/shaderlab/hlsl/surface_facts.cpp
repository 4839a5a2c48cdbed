#include "shaderlab/hlsl/surface_facts.h"

#include <cmath>

#include "shaderlab/hlsl/hlsl.h"
#include "shaderlab/spirv/stage.h"

namespace shadecast::shaderlab {
namespace {

/// Whether Normal comes out of the surface function as anything but what went in.
bool changes_normal(const std::string& expanded, const std::string& function,
                    const std::string& output) {
  TypedProgram probe(expanded + fmt::format(R"(
#line 1 0
float3 shadecast_probe(Input IN, float3 normal : SHADECAST_NORMAL) : SV_Target {{
  {0} o = ({0})0;
  o.Normal = normal;
  {1}(IN, o);
  return o.Normal;
}})",
                                            output, function));
  UniformLayout layout;
  const Stage stage =
      translate(compile_stage(probe, StageKind::fragment, "shadecast_probe"), layout);
  const auto marker = [](int axis) { return std::sqrt(2.0 + axis); };
  const std::vector<double> values = stage.code.evaluate([&](const ScalarCode::Origin& origin) {
    return origin.name == ":SHADECAST_NORMAL0" ? marker(origin.index) : NAN;
  });
  for (int axis = 0; axis < 3 && !stage.outputs.empty(); ++axis) {
    if (values[stage.outputs[0].scalars[axis]] != marker(axis)) return true;
  }
  return false;
}

}  // namespace

SurfaceFacts::SurfaceFacts(const std::string& hlsl, const std::string& surface_function)
    : expanded(preprocess(hlsl, StageKind::fragment)), program(expanded) {
  const std::vector<const Structure*> types = parameters(surface_function);
  if (types.size() != 2 || types[0] == nullptr || types[0]->name != "Input" ||
      types[1] == nullptr || !types[1]->has("Normal")) {
    throw HlslError(0, 0,
                    fmt::format("{} must take (Input IN, inout SurfaceOutput o), or another "
                                "output struct that has a Normal",
                                surface_function));
  }
  input = types[0];
  output = types[1];
  writes_normal = changes_normal(expanded, surface_function, output->name);
}

std::vector<const Structure*> SurfaceFacts::parameters(const std::string& function) const {
  std::vector<const Structure*> types;
  for (const Parameter& parameter : program.function(function).parameters) {
    types.push_back(parameter.type.structure);
  }
  return types;
}

}  // namespace shadecast::shaderlab
