#pragma once

#include "shaderlab/typed/program.h"

namespace shadecast::shaderlab {

/// What the code around a surface function has to know of the user's text.
struct SurfaceFacts {
  SurfaceFacts(const std::string& hlsl, const std::string& surface_function);

  /// The structs that a function takes, and null for other parameters. Throws if there is no such
  /// function.
  std::vector<const Structure*> parameters(const std::string& function) const;

  std::string expanded;
  TypedProgram program;
  const Structure* input = nullptr;
  const Structure* output = nullptr;
  bool writes_normal = false;
};

}  // namespace shadecast::shaderlab
