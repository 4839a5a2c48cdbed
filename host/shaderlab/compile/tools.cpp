#include "shaderlab/compile/tools.h"

#include <unistd.h>

#include <cstdlib>
#include <sstream>

#include "io/child_process.h"
#include "io/error.h"

namespace shadecast::shaderlab {
namespace {

constexpr Seconds time_limit{120};

}  // namespace

std::string locate(const Tool& tool) {
  const char* chosen = std::getenv(tool.variable);
  if (chosen != nullptr && *chosen != '\0') return chosen;
  const char* folders = std::getenv("PATH");
  for (const std::string& name : tool.names) {
    std::istringstream list(folders != nullptr ? folders : "/usr/bin");
    for (std::string folder; std::getline(list, folder, ':');) {
      const Path program = Path(folder) / name;
      if (!folder.empty() && access(program.c_str(), X_OK) == 0) return program.string();
    }
  }
  throw Error(
      "user shaders need the program {}, which is not in PATH. Install it with \"sudo apt "
      "install {}\", or name it in {}",
      tool.names[0], tool.package, tool.variable);
}

ToolResult run_tool(const Tool& tool, const std::vector<std::string>& arguments) {
  const std::string program = locate(tool);
  ChildProcess child(program, arguments, {.ends_with_us = true});
  const ExitStatus status = child.finish(time_limit);
  if (status.code < 0) throw Error("{} {}", program, status.describe());
  return {status.succeeded(), child.output + child.errors, child.output};
}

}  // namespace shadecast::shaderlab
