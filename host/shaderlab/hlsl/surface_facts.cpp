#include "shaderlab/hlsl/surface_facts.h"

#include <cmath>
#include <sstream>

#include "io/error.h"
#include "shaderlab/hlsl/hlsl.h"
#include "shaderlab/spirv/stage.h"

namespace shadecast::shaderlab {
namespace {

/// glslang names a function like "surf(struct-Input-vf21;struct-Empty1;f1;".
std::vector<std::string> parameters_in(const std::string& mangled) {
  std::vector<std::string> types;
  std::istringstream list(mangled.substr(mangled.find('(') + 1));
  for (std::string type; std::getline(list, type, ';');) {
    constexpr std::size_t start = std::string_view("struct-").size();
    types.push_back(
        type.starts_with("struct-")
            ? type.substr(start, std::min(type.find('-', start), type.size() - 1) - start)
            : "");
  }
  return types;
}

std::string hlsl_type(const SpirvModule& module, const SpirvType& type) {
  if (type.op == spv::OpTypeMatrix)
    return fmt::format("float{}x{}", type.count, type.scalars / type.count);
  if (type.op == spv::OpTypeVector)
    return hlsl_type(module, module.type(type.members[0])) + std::to_string(type.count);
  return type.op == spv::OpTypeFloat ? "float" : type.scalars == 1 ? "int" : "";
}

/// Whether Normal comes out of the surface function as anything but what went in.
bool changes_normal(const std::string& hlsl, const std::string& function,
                    const std::string& output) {
  UniformLayout layout;
  const Stage stage = translate(compile_stage(hlsl + fmt::format(R"(
#line 1 0
float3 shadecast_probe(Input IN, float3 normal : SHADECAST_NORMAL) : SV_Target {{
  {0} o = ({0})0;
  o.Normal = normal;
  {1}(IN, o);
  return o.Normal;
}})",
                                                                 output, function),
                                              StageKind::fragment, "shadecast_probe"),
                                layout);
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

SurfaceFacts::SurfaceFacts(const std::string& hlsl, const std::string& surface_function) {
  const SpirvModule module = compile_for_names(hlsl +
                                                   "\n#line 1 0\nfloat4 shadecast_probe(Input IN) "
                                                   ": SV_Target { Input used = IN; return 0; }",
                                               "shadecast_probe");
  for (const auto& [id, name] : module.names) {
    if (name.find('(') != std::string::npos)
      functions[name.substr(0, name.find('('))] = parameters_in(name);
    if (!module.member_names.contains(id)) continue;
    for (const auto& member : module.member_names.at(id))
      struct_members[name].insert(member.second);
  }
  for (const Instruction& in : module.instructions) {
    // An Input without members comes as a whole.
    if (in.op != spv::OpVariable || in[2] != spv::StorageClassInput ||
        !module.name(in[1]).starts_with("IN."))
      continue;
    const SpirvType& type = module.type(module.type(in[0]).members[0]);
    inputs.push_back({module.name(in[1]).substr(std::string_view("IN.").size()),
                      hlsl_type(module, type), module.semantic(in[1])});
  }
  const std::vector<std::string>& types = parameters(surface_function);
  if (types.size() != 2 || types[0] != "Input" || !struct_members[types[1]].contains("Normal")) {
    throw HlslError(0, 0,
                    fmt::format("{} must take (Input IN, inout SurfaceOutput o), or another "
                                "output struct that has a Normal",
                                surface_function));
  }
  output_type = types[1];
  writes_normal = changes_normal(hlsl, surface_function, output_type);
}

const std::vector<std::string>& SurfaceFacts::parameters(const std::string& function) const {
  if (!functions.contains(function))
    throw HlslError(0, 0, "the program has no function " + function);
  return functions.at(function);
}

}  // namespace shadecast::shaderlab
