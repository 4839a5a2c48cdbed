#include "shaderlab/generate/generate.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>
#include <utility>

#include "io/error.h"
#include "shaderlab/generate/coverage.h"
#include "shaderlab/generate/link.h"
#include "shaderlab/generate/shadow_lookups.h"
#include "shaderlab/hlsl/hlsl.h"
#include "shaderlab/hlsl/surface.h"
#include "shaderlab/parse/tokens.h"

namespace shadecast::shaderlab {
namespace {

bool writes_color(const PassPlan& pass) {
  return std::ranges::count(pass.state.writes_channel, true) > 0;
}

/// A line of the user's file, to follow a message.
std::string quoted_line(const Path& file, int number) {
  std::istringstream lines(read_source(file));
  std::string line;
  for (int i = 0; i < number && std::getline(lines, line); ++i) {
  }
  constexpr std::size_t longest = 200;
  line = line.substr(std::min(line.find_first_not_of(' '), line.size()), longest);
  std::ranges::replace_if(
      line, [](char c) { return c >= 0 && c < ' '; }, '?');
  return line.empty() ? "" : "\n    " + line;
}

/// Runs `work`, and gives its errors a place: their own, or else the pass's line.
template <class Work>
void at_line(const ShaderPlan& plan, int line, Work work) {
  try {
    work();
  } catch (const HlslError& error) {
    const bool placed = error.file > 0 && error.file <= std::ssize(plan.files);
    const Path& file = plan.files[placed ? error.file - 1 : 0];
    if (placed) line = error.line;
    const std::string_view text = error.what();
    const bool may_be_urps = plan.is_universal && (text.ends_with("is not declared") ||
                                                   text.starts_with("no function "));
    throw Error("{}:{}: {}{}{}", file.string(), line, error.what(),
                may_be_urps ? "; if it is URP's, it is not among what is supported" : "",
                placed ? quoted_line(file, line) : "");
  } catch (const Error& error) {
    throw Error("{}:{}: {}", plan.files[0].string(), line, error.what());
  }
}

class Generator {
 public:
  explicit Generator(const ShaderPlan& plan) : plan_(plan) { result_.warnings = plan.warnings; }

  GeneratedShader generate() {
    bool depth_first = false;
    for (const PassPlan& pass : plan_.passes) {
      depth_first |= !writes_color(pass) && passes_.empty();
      if (writes_color(pass)) at_line(plan_, pass.line, [&] { compile(pass); });
    }
    if (passes_.empty()) ShaderPlan{plan_.files, {}, result_.warnings}.refuse();
    describe_coverage(plan_, passes_, result_);
    result_.traits.hides_own_layers = depth_first && result_.traits.sees_through;
    std::string calls, positions, placings;
    for (int i = 0; i < std::ssize(passes_); ++i) {
      CompiledPass& pass = passes_[i];
      at_line(plan_, pass.plan.line, [&] {
        if (pass.moves) {
          positions += link_position(pass.plan, i, pass.vertex, layout_, result_);
          placings += fmt::format("  if (pass == {0}) position_{0}(c, 0, out);\n", i);
        }
        result_.code += link_pass(pass.plan, i, std::move(pass.vertex), std::move(pass.fragment),
                                  result_.traits, layout_, result_.warnings);
      });
      calls += call(pass.plan, i);
    }
    // A sphere that is not cut into triangles has no shell but its own.
    const bool body_moves = passes_[result_.body_pass].moves;
    result_.code += fmt::format(R"(
INLINE int has_loops(void) {{ return {:d}; }}

INLINE void run_passes(struct Context* c, const struct ShaderReach* reaches) {{
  const unsigned passes = c->fragment->on_sphere ? {}u : passes_of_triangle(c);
{}}}

#ifndef __CUDACC_RTC__{}
INLINE void run_vertex(struct Context* c, int pass, float* out) {{
{}}}
#endif
)",
                                result_.traits.has_loops, body_moves ? ~0U : ~result_.moving_passes,
                                calls, positions, placings);
    result_.uniforms = std::move(layout_.uniforms);
    for (const Warning& warning : std::exchange(result_.warnings, {})) {
      if (std::ranges::count(result_.warnings, warning) == 0) result_.warnings.push_back(warning);
    }
    return std::move(result_);
  }

 private:
  void compile(PassPlan pass) {
    if (!pass.surface.empty()) expand_surface(pass, result_.warnings);
    const auto program = [&](StageKind kind) {
      return std::make_shared<TypedProgram>(preprocess(pass.hlsl, kind));
    };
    const auto for_vertex = program(StageKind::vertex);
    Stage vertex = translate(compile_stage(*for_vertex, StageKind::vertex, pass.vertex), layout_);
    const bool differs = pass.hlsl.find("SHADER_STAGE_") != std::string::npos;
    const auto for_fragment = differs ? program(StageKind::fragment) : for_vertex;
    Stage fragment =
        translate(compile_stage(*for_fragment, StageKind::fragment, pass.fragment), layout_);
    const bool moves = moves_vertices(vertex);
    passes_.push_back({std::move(pass), std::move(vertex), std::move(fragment), moves});
    warn_of_differences(passes_.back());
  }

  void warn_of_differences(const CompiledPass& pass) {
    if (pass.plan.state.hiding_test != 0 && std::ranges::none_of(passes_, &CompiledPass::moves)) {
      result_.warnings.push_back(
          {pass.plan.state.hiding_test,
           "this ZTest is drawn as LEqual; in Unity the pass would not show"});
    }
    if (shifts_shadow_lookup(pass)) {
      result_.warnings.push_back({pass.plan.line,
                                  "this pass may look the shadow up at a shifted position; it gets "
                                  "the shadow at the surface itself"});
    }
  }

  static std::string call(const PassPlan& pass, int number) {
    const PassState& state = pass.state;
    const char* side = !state.draws_back   ? "!c->fragment->back"
                       : state.draws_front ? "1"
                                           : "c->fragment->back";
    return fmt::format(R"(  ROLLED_ON_GPU
  for (int light = {0}; light < {1}; ++light) {{
    use_light(c, reaches, light);
    if ({2} && ({3} >> c->light->type & passes >> {4} & 1)) pass_{4}(c);
  }}
)",
                       pass.main_light ? 0 : 1, pass.further_lights ? "c->job->light_count" : "1",
                       side, pass.light_types, number);
  }

  const ShaderPlan& plan_;
  std::vector<CompiledPass> passes_;
  UniformLayout layout_;
  GeneratedShader result_;
};

template <class Enum>
requires std::is_enum_v<Enum> std::ostream& operator<<(std::ostream& out, Enum value) {
  return out << static_cast<int>(value);
}

template <class Enum>
requires std::is_enum_v<Enum> std::istream& operator>>(std::istream& in, Enum& value) {
  int number = 0;
  in >> number;
  value = static_cast<Enum>(number);
  return in;
}

/// Calls `visit` with each field, so that writing and reading agree.
template <class Shader, class Visit>
void for_each_field(Shader& shader, Visit visit) {
  auto& traits = shader.traits;
  visit(traits.front_passes, traits.back_passes, traits.sees_through, traits.hides_own_layers,
        traits.reads_reach, traits.reads_further_lights, traits.has_derivatives, traits.has_loops,
        shader.blends, shader.cutout, shader.pass_count, shader.moving_passes, shader.body_pass,
        shader.body_draws_front, shader.offset, shader.moves_with_eye, std::quoted(shader.code));
  for (auto& uniform : shader.uniforms) {
    visit(std::quoted(uniform.name), uniform.offset, uniform.count, uniform.kind, uniform.is_read,
          uniform.needs_uvs);
  }
  for (auto& warning : shader.warnings) visit(warning.line, std::quoted(warning.text));
}

}  // namespace

GeneratedShader generate_shader(const ShaderPlan& plan) { return Generator(plan).generate(); }

std::string to_text(const ShaderPlan& plan) {
  std::string text = fmt::format("{} {}\n", plan.main_texture, plan.main_color);
  for (const Warning& warning : plan.warnings)
    text += fmt::format("{} {}\n", warning.line, warning.text);
  for (const PassPlan& pass : plan.passes) {
    const PassState& state = pass.state;
    text += fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {} {}", pass.line, pass.vertex,
                        pass.fragment, pass.main_light, pass.further_lights, pass.light_types,
                        state.draws_front, state.draws_back, state.writes_depth,
                        state.writes_channel[0], state.writes_channel[1], state.writes_channel[2],
                        static_cast<int>(state.source), static_cast<int>(state.destination));
    text += fmt::format(" {} {} {} {}", state.avoids_stencil, state.offset, state.hiding_test,
                        pass.is_given_lights);
    for (const std::string& word : pass.surface) text += " " + word;
    text += fmt::format("\n{}\n{}", pass.hlsl.size(), pass.hlsl);
  }
  return text;
}

std::string to_text(const GeneratedShader& shader) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << shader.uniforms.size() << ' ' << shader.warnings.size();
  for_each_field(shader, [&](const auto&... fields) { ((out << ' ' << fields), ...); });
  return out.str();
}

GeneratedShader generated_from_text(const std::string& text) {
  std::istringstream in(text);
  in.imbue(std::locale::classic());
  std::size_t uniforms = 0, warnings = 0;
  in >> uniforms >> warnings;
  GeneratedShader shader{.uniforms = std::vector<Uniform>(uniforms),
                         .warnings = std::vector<Warning>(warnings)};
  for_each_field(shader, [&](auto&&... fields) { (in >> ... >> fields); });
  return shader;
}

}  // namespace shadecast::shaderlab
