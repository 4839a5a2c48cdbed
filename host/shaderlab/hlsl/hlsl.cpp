#include "shaderlab/hlsl/hlsl.h"

#include <cstdio>
#include <sstream>

#include "io/error.h"
#include "shaderlab/compile/tools.h"
#include "shaderlab/parse/unity_includes.h"
#include "shaderlab/spirv/uniforms.h"

namespace shadecast::shaderlab {
namespace {

/// glslang's first message is the cause, and the rest follow from it.
[[noreturn]] void throw_first_error(const std::string& messages) {
  std::istringstream lines(messages);
  for (std::string line; std::getline(lines, line);) {
    int file = 0, number = 0, length = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the numbers are our own.
    if (std::sscanf(line.c_str(), "ERROR: %d:%d: %n", &file, &number, &length) != 2) continue;
    std::string text = line.substr(length, line.find_last_not_of(' ') + 1 - length);
    if (const std::string_view message = include_message(text); !message.empty()) {
      text = message;
    } else if (text.starts_with("'' : ")) {
      text.erase(0, 5);
    }
    for (std::size_t at = 0; (at = text.find(name_ending)) != std::string::npos;) {
      text.erase(at, text.find_first_not_of("0123456789", at + name_ending.size()) - at);
    }
    throw HlslError(file, number, text);
  }
  if (messages.find("Recursion detected") != std::string::npos) {
    throw HlslError(0, 0, "a function calls itself, and HLSL has no recursion");
  }
  throw HlslError(0, 0, "glslang failed: " + messages.substr(0, 400));
}

std::string run_glslang(const WorkFolder& folder, std::string_view hlsl, StageKind kind,
                        std::vector<std::string> arguments) {
  write_file(folder / "in.hlsl", hlsl);
  arguments.insert(arguments.end(),
                   {"-D", "-S", kind == StageKind::vertex ? "vert" : "frag", folder / "in.hlsl"});
  ToolResult result = run_tool(glslang, arguments);
  if (!result.succeeded) throw_first_error(result.messages);
  return std::move(result.output);
}

}  // namespace

std::string preprocess(std::string_view hlsl, StageKind kind) {
  const std::string text = fmt::format("#define SHADER_STAGE_{} 1\n{}\n",
                                       kind == StageKind::vertex ? "VERTEX" : "FRAGMENT", hlsl);
  std::string expanded = run_glslang(WorkFolder(), text, kind, {"-E"});
  if (expanded.size() > 2 * max_source_bytes) {
    throw HlslError(0, 0,
                    fmt::format("its macros expand to more than {} MiB", max_source_bytes >> 19));
  }
  return expanded;
}

SpirvModule compile_stage(TypedProgram& program, StageKind kind, const std::string& entry) {
  const WorkFolder folder;
  const Function& function = program.function(entry);
  run_glslang(folder, program.text_for(function), kind,
              {"-V", "-Od", "-fhlsl_functionality1", "--auto-map-bindings", "--auto-map-locations",
               "-e", function.emitted_name, "-o", folder / "out.spv"});
  std::string spirv(read_file(folder / "out.spv").bytes);
  mend_spirv(spirv);
  write_file(folder / "mended.spv", spirv);
  // Variables must become plain values, for ScalarCode::evaluate to follow them. Even a dead access
  // chain keeps one in memory.
  const ToolResult result = run_tool(
      spirv_opt, {"--before-hlsl-legalization", "--skip-block-layout", "--legalize-hlsl",
                  "--convert-local-access-chains", "--eliminate-dead-code-aggressive",
                  "--ssa-rewrite", "--simplify-instructions", "--eliminate-dead-code-aggressive",
                  "-o", folder / "plain.spv", folder / "mended.spv"});
  if (!result.succeeded) {
    throw HlslError(0, 0,
                    fmt::format("spirv-opt refused the function {}: {}", entry,
                                result.messages.substr(0, result.messages.find('\n'))));
  }
  return SpirvModule(read_file(folder / "plain.spv").bytes);
}

}  // namespace shadecast::shaderlab
