#pragma once

#include <set>

#include "shaderlab/parse/plan.h"

namespace shadecast::shaderlab {

/// What the code around a surface function has to know of the user's text. The compiler finds it.
struct SurfaceFacts {
  struct InputMember {
    std::string name;
    std::string type;  ///< Such as "float3". Empty for an array or a struct.
    std::string semantic;
  };

  SurfaceFacts(const std::string& hlsl, const std::string& surface_function);

  /// The names of the structs that a function takes, and "" for other parameters. Throws if there
  /// is no such function.
  const std::vector<std::string>& parameters(const std::string& function) const;

  std::vector<InputMember> inputs;
  std::map<std::string, std::vector<std::string>> functions;
  std::map<std::string, std::set<std::string>> struct_members;
  std::string output_type;
  bool writes_normal = false;
};

}  // namespace shadecast::shaderlab
