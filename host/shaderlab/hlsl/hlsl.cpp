#include "shaderlab/hlsl/hlsl.h"

#include <cstdio>
#include <sstream>

#include "io/error.h"
#include "shaderlab/compile/tools.h"
#include "shaderlab/hlsl/dialect.h"

namespace shadecast::shaderlab {
namespace {

/// glslang's first message is the cause, and the rest follow from it.
[[noreturn]] void throw_first_error(const std::string& messages, const std::string& entry) {
  std::istringstream lines(messages);
  for (std::string line; std::getline(lines, line);) {
    int file = 0, number = 0, length = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the numbers are our own.
    if (std::sscanf(line.c_str(), "ERROR: %d:%d: %n", &file, &number, &length) != 2) continue;
    std::string text = line.substr(length, line.find_last_not_of(' ') + 1 - length);
    if (text.find("shadecast_missing_include") != std::string::npos) {
      text = "there is no such file beside this one, nor among the supported includes of Unity";
    } else if (text.starts_with("'<bad token>'")) {
      text = "HLSL takes only ASCII outside comments; retype accents, dashes and punctuation";
    } else if (text.ends_with("' : Expected")) {
      text = "syntax error or unknown type; expected " + text.substr(0, text.rfind(" :"));
    } else if (text.starts_with("'' : ")) {
      text.erase(0, 5);
    }
    throw HlslError(file, number, text);
  }
  if (messages.find("Entry point not found") != std::string::npos) {
    throw HlslError(0, 0, fmt::format("the program has no function {}", entry));
  }
  throw HlslError(0, 0, "glslang failed: " + messages.substr(0, 400));
}

std::string run_glslang(const WorkFolder& folder, std::string_view hlsl, StageKind kind,
                        const std::string& entry, bool keep_uncalled) {
  const bool vertex = kind == StageKind::vertex;
  write_file(folder / "in.hlsl",
             fmt::format("#define SHADER_STAGE_{} 1\n{}\n", vertex ? "VERTEX" : "FRAGMENT",
                         adapt_to_glslang(hlsl)));
  std::vector<std::string> arguments = {"-D",
                                        "-V",
                                        "-Od",
                                        "-fhlsl_functionality1",
                                        "--auto-map-bindings",
                                        "--auto-map-locations",
                                        "-S",
                                        vertex ? "vert" : "frag",
                                        "-e",
                                        entry,
                                        "-o",
                                        folder / "out.spv",
                                        folder / "in.hlsl"};
  if (keep_uncalled) arguments.emplace_back("--keep-uncalled");
  const ToolResult result = run_tool(glslang, arguments);
  if (!result.succeeded || result.messages.find("Entry point not found") != std::string::npos) {
    throw_first_error(result.messages, entry);
  }
  return std::string(read_file(folder / "out.spv").bytes);
}

}  // namespace

SpirvModule compile_stage(std::string_view hlsl, StageKind kind, const std::string& entry) {
  const WorkFolder folder;
  std::string spirv = run_glslang(folder, hlsl, kind, entry, false);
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

SpirvModule compile_for_names(std::string_view hlsl, const std::string& entry) {
  return SpirvModule(run_glslang(WorkFolder(), hlsl, StageKind::fragment, entry, true));
}

}  // namespace shadecast::shaderlab
