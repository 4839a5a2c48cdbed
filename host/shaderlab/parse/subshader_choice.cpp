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

bool names_urp(std::string_view text) {
  return text.starts_with("universal") || text.starts_with("lightweight");
}

const SubShader& first_that_runs(const ShaderFile& shader) {
  std::vector<const SubShader*> candidates;
  for (const SubShader& subshader : shader.subshaders) {
    const std::string pipeline = tag(subshader.commands, "renderpipeline");
    if (pipeline.empty() || names_urp(pipeline)) candidates.push_back(&subshader);
  }
  if (candidates.size() > 1 && UnityProject(shader.path).lacks_urp()) {
    std::ranges::stable_sort(candidates, {}, [](const SubShader* subshader) {
      return !tag(subshader->commands, "renderpipeline").empty();
    });
  }
  if (candidates.empty()) {
    const Command& pipeline = shader.subshaders[0].commands.at("tag renderpipeline");
    const std::string& name = pipeline.arguments[0];
    throw Error(
        "{}:{}: this is a shader for {}, which is not supported; port it to URP, whose tag "
        "is \"UniversalPipeline\", or to the built-in pipeline",
        shader.path.string(), pipeline.line,
        name.starts_with("hd") || name.starts_with("highdefinition")
            ? "HDRP"
            : fmt::format("the pipeline \"{}\"", name));
  }
  for (const std::string_view renderer : {"glcore", "d3d11", "metal", "vulkan", "gles3", "d3d9"}) {
    for (const SubShader* subshader : candidates) {
      if (!obstacle(shader, *subshader, renderer)) return *subshader;
    }
  }
  const Pragma pragma = *obstacle(shader, *candidates[0], "glcore");
  throw Error("{}:{}: #pragma {} leaves no SubShader for a desktop renderer", shader.path.string(),
              pragma.line, pragma.words[0]);
}

}  // namespace

std::string tag(const Commands& commands, const std::string& name) {
  const auto found = commands.find("tag " + name);
  return found != commands.end() ? found->second.arguments[0] : "";
}

bool is_never_drawn(std::string_view light_mode) {
  constexpr std::string_view names[] = {
      "shadowcaster",       "shadowcollector",  "meta",
      "deferred",           "prepassbase",      "prepassfinal",
      "motionvectors",      "vertexlm",         "vertexlmrgbm",
      "depthonly",          "depthnormals",     "depthnormalsonly",
      "universalgbuffer",   "gbuffer",          "universal2d",
      "lightweight2d",      "normalsrendering", "xrmotionvectors",
      "sceneselectionpass", "picking"};
  return std::ranges::count(names, light_mode) > 0;
}

bool is_universal(const ShaderFile& shader, const SubShader& subshader) {
  if (names_urp(tag(subshader.commands, "renderpipeline"))) return true;
  const auto mode = [](const PassSource& pass) { return tag(pass.commands, "lightmode"); };
  if (std::ranges::count(subshader.passes, "forwardbase", mode) > 0) return false;
  return std::ranges::any_of(subshader.passes, [&](const PassSource& pass) {
    if (is_never_drawn(mode(pass))) return false;
    std::vector<Path> files{shader.path};
    return names_urp(mode(pass)) ||
           (pass.program && ProgramText(shader, *pass.program, files).includes_pipeline());
  });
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
