#include "shaderlab/parse/subshader_choice.h"

#include <algorithm>

#include "io/error.h"
#include "shaderlab/parse/program_text.h"
#include "shaderlab/parse/tokens.h"

namespace shadecast::shaderlab {
namespace {

/// The pragma that keeps a subshader from a renderer, if there is one.
std::optional<Pragma> obstacle(const ShaderFile& shader, const SubShader& subshader,
                               std::string_view renderer) {
  for (const PassSource& pass : subshader.passes) {
    // Unity drops only such a pass, and none of them is drawn here.
    if (!pass.program || is_never_drawn(tag(pass.commands, "lightmode"))) continue;
    std::vector<Path> files{shader.path};
    const ProgramText program(shader, *pass.program, files);
    for (const Pragma& pragma : program.pragmas()) {
      const bool listed = std::ranges::count(pragma.words, renderer) > 0;
      if (pragma.words[0] == (listed ? "exclude_renderers" : "only_renderers")) return pragma;
    }
  }
  return std::nullopt;
}

const SubShader& first_that_runs(const ShaderFile& shader) {
  const auto is_built_in = [](const SubShader& subshader) {
    return tag(subshader.commands, "renderpipeline").empty();
  };
  const auto first = std::ranges::find_if(shader.subshaders, is_built_in);
  if (first == shader.subshaders.end()) {
    throw Error("{}:{}: this is a shader for URP or HDRP; only the built-in pipeline is supported",
                shader.path.string(), shader.subshaders[0].commands.at("tag renderpipeline").line);
  }
  for (const std::string_view renderer : {"glcore", "d3d11", "metal", "vulkan", "gles3", "d3d9"}) {
    for (const SubShader& subshader : shader.subshaders) {
      if (is_built_in(subshader) && !obstacle(shader, subshader, renderer)) return subshader;
    }
  }
  const Pragma pragma = *obstacle(shader, *first, "glcore");
  throw Error("{}:{}: #pragma {} leaves no SubShader for a desktop renderer", shader.path.string(),
              pragma.line, pragma.words[0]);
}

}  // namespace

std::string tag(const Commands& commands, const std::string& name) {
  const auto found = commands.find("tag " + name);
  return found != commands.end() ? found->second.arguments[0] : "";
}

bool is_never_drawn(std::string_view light_mode) {
  constexpr std::string_view names[] = {"shadowcaster",  "shadowcollector", "meta",
                                        "deferred",      "prepassbase",     "prepassfinal",
                                        "motionvectors", "vertexlm",        "vertexlmrgbm"};
  return std::ranges::count(names, light_mode) > 0;
}

const SubShader& choose_subshader(const ShaderFile& shader) {
  if (shader.subshaders.empty()) {
    throw Error("{}:1: the shader has no SubShader", shader.path.string());
  }
  const SubShader& chosen = first_that_runs(shader);
  if (const auto grab = chosen.commands.find("grabpass"); grab != chosen.commands.end()) {
    throw Error("{}:{}: GrabPass is not supported: a ray has no finished screen to read",
                shader.path.string(), grab->second.line);
  }
  return chosen;
}

std::optional<BorrowedPasses> borrow_passes(UnityProject& project, const std::string& name) {
  const std::size_t slash = name.rfind('/');
  const std::optional<Path> file = project.shader_named(name.substr(0, slash));
  if (!file || slash == std::string::npos) return std::nullopt;
  BorrowedPasses borrowed{read_shader_file(*file)};
  const std::string wanted = lower(name.substr(slash + 1));
  for (const PassSource& pass : choose_subshader(borrowed.shader).passes) {
    if (lower(pass.name) == wanted) borrowed.passes.push_back(pass);
  }
  if (borrowed.passes.empty()) {
    throw Error("{}: it has no pass named {}, which a UsePass asks for", file->string(),
                upper(wanted));
  }
  return borrowed;
}

}  // namespace shadecast::shaderlab
