#include "shaderlab/generate/generate.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>
#include <utility>

#include "io/error.h"
#include "shaderlab/generate/link.h"
#include "shaderlab/hlsl/hlsl.h"
#include "shaderlab/hlsl/surface.h"
#include "shaderlab/parse/tokens.h"

namespace shadecast::shaderlab {
namespace {

struct CompiledPass {
  PassPlan plan;
  Stage vertex;
  Stage fragment;
  bool moves = false;
};

bool writes_color(const PassPlan& pass) {
  return std::ranges::count(pass.state.writes_channel, true) > 0;
}

bool replaces_color(const PassPlan& pass) {
  const PassState& state = pass.state;
  return pass.main_light && std::ranges::count(state.writes_channel, true) == 3 &&
         state.destination == Factor::zero && state.source != Factor::dst_color &&
         state.source != Factor::one_minus_dst_color;
}

/// Tries the tests that lead to a discard on numbers either side of the usual threshold.
Cutout cutout_of(const Stage& fragment) {
  if (fragment.discards.empty()) return Cutout::none;
  const auto discards = [&](double cutoff, bool expected) {
    const std::vector<double> values = fragment.code.evaluate([&](const ScalarCode::Origin& from) {
      if (from.name == texel_origin("_MainTex") && from.index == 3) return 0.6;
      if (from.name == "_Color" && from.index == 3) return 0.7;
      return from.name == "_Cutoff" ? cutoff : NAN;
    });
    return std::ranges::all_of(fragment.discards, [&](const std::optional<Condition>& condition) {
      return condition && values[condition->test] == (condition->holds == expected ? 1.0 : 0.0);
    });
  };
  const auto cuts_at = [&](double alpha) {
    // Wide enough for shaders that add a small bias.
    constexpr double margin = 0.004;
    return discards(alpha - margin, false) && discards(alpha + margin, true);
  };
  return cuts_at(0.6)         ? Cutout::texture
         : cuts_at(0.6 * 0.7) ? Cutout::tinted_texture
                              : Cutout::other;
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
    throw Error("{}:{}: {}{}", file.string(), line, error.what(),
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
    leave_out_hulls();
    if (passes_.empty()) ShaderPlan{plan_.files, {}, result_.warnings}.refuse();
    describe_coverage();
    result_.traits.hides_own_layers = depth_first && result_.traits.sees_through;
    std::string calls;
    for (int i = 0; i < std::ssize(passes_); ++i) {
      CompiledPass& pass = passes_[i];
      at_line(plan_, pass.plan.line, [&] {
        result_.code += link_pass(pass.plan, i, std::move(pass.vertex), std::move(pass.fragment),
                                  result_.traits, layout_, result_.warnings);
      });
      calls += call(pass.plan, i);
    }
    result_.code += fmt::format(
        "\nINLINE int has_loops(void) {{ return {:d}; }}\n\n"
        "INLINE void run_passes(struct Context* c, const struct ShaderReach* reaches) {{\n{}}}\n",
        result_.traits.has_loops, calls);
    result_.uniforms = std::move(layout_.uniforms);
    for (const Warning& warning : std::exchange(result_.warnings, {})) {
      if (std::ranges::count(result_.warnings, warning) == 0) result_.warnings.push_back(warning);
    }
    return std::move(result_);
  }

 private:
  void compile(PassPlan pass) {
    if (!pass.surface.empty()) expand_surface(pass, result_.warnings);
    Stage vertex = translate(compile_stage(pass.hlsl, StageKind::vertex, pass.vertex), layout_);
    Stage fragment =
        translate(compile_stage(pass.hlsl, StageKind::fragment, pass.fragment), layout_);
    const bool moves = moves_vertices(vertex);
    passes_.push_back({std::move(pass), std::move(vertex), std::move(fragment), moves});
  }

  /// Beside a pass that draws the mesh itself, one that moves it draws an outline or a shell.
  void leave_out_hulls() {
    // Further lights and overlays are nothing without the pass that they are added to.
    const bool any_stays = std::ranges::any_of(passes_, [](const CompiledPass& pass) {
      const PassState& state = pass.plan.state;
      return !pass.moves && pass.plan.main_light && state.destination != Factor::one;
    });
    std::erase_if(passes_, [&](const CompiledPass& pass) {
      if (!pass.moves) return false;
      result_.warnings.push_back(
          {pass.plan.line, any_stays
                               ? "a pass is left out: it moves vertices, as an outline hull does"
                               : "the vertex function moves vertices; the mesh is drawn unmoved"});
      return any_stays;
    });
  }

  void describe_coverage() {
    ShaderTraits& traits = result_.traits;
    bool hides_front = false, hides_back = false;
    result_.blends = true;
    std::optional<Cutout> cutout;
    for (const CompiledPass& pass : passes_) {
      const PassState& state = pass.plan.state;
      traits.draws_front |= state.draws_front;
      traits.draws_back |= state.draws_back;
      traits.has_add_pass |= pass.plan.further_lights;
      if (!replaces_color(pass.plan)) continue;
      result_.blends = false;
      const Cutout own = cutout_of(pass.fragment);
      cutout = cutout.value_or(own) == own ? own : Cutout::other;
      hides_front |= state.draws_front && own == Cutout::none;
      hides_back |= state.draws_back && own == Cutout::none;
    }
    traits.sees_through = traits.draws_front != hides_front || traits.draws_back != hides_back;
    result_.cutout = hides_front || hides_back ? Cutout::none : cutout.value_or(Cutout::none);
  }

  static std::string call(const PassPlan& pass, int number) {
    const PassState& state = pass.state;
    const char* side = !state.draws_back   ? "!c->fragment->back"
                       : state.draws_front ? "1"
                                           : "c->fragment->back";
    return fmt::format(R"(  ROLLED_ON_GPU
  for (int light = {}; light < {}; ++light) {{
    use_light(c, reaches, light);
    if ({} && ({} >> c->light->type & 1)) pass_{}(c);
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

std::ostream& operator<<(std::ostream& out, Cutout cutout) {
  return out << static_cast<int>(cutout);
}

std::istream& operator>>(std::istream& in, Cutout& cutout) {
  int number = 0;
  in >> number;
  cutout = static_cast<Cutout>(number);
  return in;
}

/// Calls `visit` with each field, so that writing and reading agree.
template <class Shader, class Visit>
void for_each_field(Shader& shader, Visit visit) {
  auto& traits = shader.traits;
  visit(traits.draws_front, traits.draws_back, traits.sees_through, traits.hides_own_layers,
        traits.reads_reach, traits.has_add_pass, traits.has_derivatives, traits.has_loops,
        shader.blends, shader.cutout, std::quoted(shader.code));
  for (auto& uniform : shader.uniforms) {
    visit(std::quoted(uniform.name), uniform.offset, uniform.count, uniform.is_sampler,
          uniform.is_read);
  }
  for (auto& warning : shader.warnings) visit(warning.line, std::quoted(warning.text));
}

}  // namespace

GeneratedShader generate_shader(const ShaderPlan& plan) { return Generator(plan).generate(); }

std::string to_text(const ShaderPlan& plan) {
  std::string text;
  for (const Warning& warning : plan.warnings)
    text += fmt::format("{} {}\n", warning.line, warning.text);
  for (const PassPlan& pass : plan.passes) {
    const PassState& state = pass.state;
    text += fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {} {}", pass.line, pass.vertex,
                        pass.fragment, pass.main_light, pass.further_lights, pass.light_types,
                        state.draws_front, state.draws_back, state.writes_depth,
                        state.writes_channel[0], state.writes_channel[1], state.writes_channel[2],
                        static_cast<int>(state.source), static_cast<int>(state.destination));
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
