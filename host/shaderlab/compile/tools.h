#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/work_folder.h"

// The optional programs that compile shaders.

namespace shadecast::shaderlab {

struct Tool {
  const char* variable;  ///< Of the environment; it names the program to use.
  std::vector<std::string> names;
  const char* package;  ///< Debian's.
};

inline const Tool glslang{"SHADECAST_GLSLANG", {"glslangValidator", "glslang"}, "glslang-tools"};
inline const Tool spirv_opt{"SHADECAST_SPIRV_OPT", {"spirv-opt"}, "spirv-tools"};
inline const Tool c_compiler{"SHADECAST_CC", {"cc", "gcc", "clang"}, "gcc"};

/// The program to run. Throws if the tool is not installed.
std::string locate(const Tool& tool);

struct ToolResult {
  bool succeeded;
  std::string messages;  ///< Both of its streams.
  std::string output;
};

/// Throws if the tool is not installed, crashes or takes too long.
ToolResult run_tool(const Tool& tool, const std::vector<std::string>& arguments);

}  // namespace shadecast::shaderlab
