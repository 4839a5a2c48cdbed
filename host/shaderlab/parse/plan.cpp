#include "shaderlab/parse/plan.h"

#include <algorithm>
#include <cmath>

#include "io/error.h"
#include "kernel/shader/abi.h"
#include "shaderlab/parse/pass_state.h"
#include "shaderlab/parse/program_text.h"
#include "shaderlab/parse/subshader_choice.h"
#include "shaderlab/parse/tokens.h"

namespace shadecast::shaderlab {
namespace {

constexpr std::size_t max_passes = 32;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

/// Shorthands such as multi_compile_fwdbase are followed by options instead.
bool lists_keywords(std::string_view pragma) {
  return is_one_of(pragma, {"multi_compile", "multi_compile_vertex", "multi_compile_fragment"}) ||
         pragma.starts_with("multi_compile_local");
}

/// Those that Unity's inspector derives from properties, and the others that were saved.
std::set<std::string> enabled_keywords(const ShaderFile& shader, const Variant& variant) {
  std::set<std::string> enabled = variant.saved_keywords;
  const auto set = [&](const std::string& keyword, bool on) {
    on ? void(enabled.insert(keyword)) : void(enabled.erase(keyword));
  };
  for (const Property& property : shader.properties) {
    const auto found = variant.numbers.find(property.name);
    if (found == variant.numbers.end()) continue;
    const double value = found->second;
    for (const auto& [name, arguments] : property.attributes) {
      const auto toggled = [&, &given = arguments](const char* ending) {
        return given.empty() ? upper(property.name) + ending : given[0];
      };
      if (name == "toggle" || name == "materialtoggle") set(toggled("_ON"), value != 0.0);
      if (name == "toggleoff") set(toggled("_OFF"), value == 0.0);
      for (std::size_t i = 0; name == "keywordenum" && i < arguments.size(); ++i) {
        set(upper(property.name + "_" + arguments[i]), std::floor(value) == static_cast<double>(i));
      }
    }
  }
  return enabled;
}

/// URP draws these in this order. A pass without a LightMode counts as the first.
constexpr std::string_view urp_light_modes[] = {"srpdefaultunlit", "universalforward",
                                                "universalforwardonly", "lightweightforward"};

std::ptrdiff_t place_in_urp(const PassSource& pass) {
  const std::string mode = tag(pass.commands, "lightmode");
  return mode.empty() ? 0 : std::ranges::find(urp_light_modes, mode) - urp_light_modes;
}

class Planner {
 public:
  Planner(const ShaderFile& shader, const Variant& variant)
      : shader_(shader),
        variant_(variant),
        enabled_(enabled_keywords(shader, variant)),
        plan_{.files = {shader.path},
              .main_texture = shader.main_texture(),
              .main_color = shader.main_color()} {
    // The pipeline's own keywords: every light, shadow and ambient light is always there.
    enabled_.insert({"SHADOWS_SCREEN", "LIGHTPROBE_SH", "LIGHTMAP_OFF", "DYNAMICLIGHTMAP_OFF",
                     "_MAIN_LIGHT_SHADOWS", "_MAIN_LIGHT_SHADOWS_CASCADE", "_ADDITIONAL_LIGHTS",
                     "_ADDITIONAL_LIGHT_SHADOWS"});
  }

  ShaderPlan plan() {
    const SubShader& subshader = choose_subshader(shader_);
    plan_.is_universal = is_universal(shader_, subshader);
    std::vector<PassSource> passes = subshader.passes;
    if (plan_.is_universal) std::ranges::stable_sort(passes, {}, place_in_urp);
    for (const PassSource& pass : passes) add_pass(shader_, pass);
    if (plan_.passes.empty()) plan_.refuse();
    for (const std::string& keyword : variant_.keywords) {
      if (declared_.contains(keyword)) continue;
      throw Error("{}: no multi_compile or shader_feature line has the keyword \"{}\"",
                  shader_.path.string(), keyword);
    }
    return std::move(plan_);
  }

 private:
  [[noreturn]] void fail(int line, std::string_view problem) const {
    throw Error("{}:{}: {}", shader_.path.string(), use_line_.value_or(line), problem);
  }

  void leave_out(const PassSource& pass, std::string_view reason) {
    plan_.warnings.push_back({pass.line, fmt::format("a pass is left out: {}", reason)});
  }

  /// Messages about a borrowed pass give the line of the UsePass, but for those of the compiler.
  void use_pass(const PassSource& source, const std::string& name) {
    // Those of Unity's own shaders are named after their light modes.
    if (is_never_drawn(lower(name.substr(name.rfind('/') + 1)))) return;
    if (!project_) project_.emplace(shader_.path);
    std::optional<BorrowedPasses> borrowed = borrow_passes(*project_, name);
    if (!borrowed) {
      return leave_out(source, fmt::format("UsePass \"{}\" names no shader under {}; those built "
                                           "into Unity are not supported",
                                           name, project_->root().string()));
    }
    const Path& file = borrowed->shader.path;
    if (std::ranges::count(plan_.files, file) == 0) plan_.files.push_back(file);
    use_line_ = source.line;
    for (PassSource& pass : borrowed->passes) {
      pass.line = source.line;
      for (auto& command : pass.commands) command.second.line = source.line;
      add_pass(borrowed->shader, pass);
    }
    use_line_.reset();
  }

  void add_pass(const ShaderFile& owner, const PassSource& source) {
    if (const auto use = source.commands.find("usepass"); use != source.commands.end()) {
      return use_pass(source, use->second.arguments[0]);
    }
    const std::string mode = tag(source.commands, "lightmode");
    if (is_never_drawn(mode) || variant_.disabled_light_modes.contains(mode)) return;
    if (plan_.is_universal) {
      if (place_in_urp(source) == std::ssize(urp_light_modes)) {
        return leave_out(source, fmt::format("URP draws the LightMode \"{}\" only through a "
                                             "renderer feature; tag it SRPDefaultUnlit",
                                             mode));
      }
      if (!drawn_in_urp_.insert(place_in_urp(source)).second)
        return leave_out(source, "URP draws only the first pass of each LightMode");
    } else if (!is_one_of(mode, {"", "always", "forwardbase", "forwardadd", "srpdefaultunlit"})) {
      return leave_out(source, fmt::format("the LightMode \"{}\" is not supported", mode));
    }
    const std::optional<PassState> state = read_pass_state(source.commands, variant_, plan_);
    if (!state) return;
    PassPlan pass{.line = source.line,
                  .state = *state,
                  .main_light = mode != "forwardadd",
                  .further_lights = mode == "forwardadd",
                  .is_given_lights = plan_.is_universal || mode.starts_with("forward")};
    if (state->writes_channel == std::array{false, false, false})
      return add_depth_pass(pass, owner, source);
    if (!source.program) return leave_out(source, "fixed-function passes are not supported");
    add_program(pass, ProgramText(owner, *source.program, plan_.files));
    if (plan_.passes.size() > max_passes) {
      fail(source.line, fmt::format("a shader may have {} passes, and this has more", max_passes));
    }
  }

  /// Its program is not run: it hides all that lies behind an object's nearest layer.
  void add_depth_pass(const PassPlan& pass, const ShaderFile& owner, const PassSource& source) {
    if (!pass.state.writes_depth) return;
    if (!pass.state.draws_front) {
      return leave_out(source, "it writes only the depth of back faces");
    }
    if (source.program) {
      const ProgramText program(owner, *source.program, plan_.files);
      if (program.mentions("clip") || program.mentions("discard")) {
        return leave_out(source, "it writes only depth, and may clip");
      }
    }
    plan_.passes.push_back(pass);
  }

  void add_program(PassPlan pass, const ProgramText& program) {
    for (const char* stage : {"geometry", "hull", "domain"}) {
      if (const Pragma* pragma = program.pragma(stage)) {
        fail(pragma->line,
             fmt::format("#pragma {}: geometry and tessellation stages are not supported", stage));
      }
    }
    if (const Pragma* surface = program.pragma("surface")) {
      pass.line = use_line_.value_or(surface->line);
      pass.is_given_lights = true;
      pass.surface.assign(surface->words.begin() + 1, surface->words.end());
      if (pass.surface.size() < 2 || !is_identifier(pass.surface[0]) ||
          !is_identifier(pass.surface[1])) {
        fail(pass.line, "name a function and a lighting model, as in #pragma surface surf Lambert");
      }
      if (!program.mentions("Input")) fail(pass.line, "a surface shader needs a struct Input");
      pass.further_lights = std::ranges::count(pass.surface, "noforwardadd") == 0;
      // One program serves as both passes, unless the user's #if tells them apart.
      if (pass.further_lights && (program.mentions("UNITY_PASS_FORWARDBASE") ||
                                  program.mentions("UNITY_PASS_FORWARDADD"))) {
        PassPlan base = pass;
        base.further_lights = pass.main_light = false;
        add_variants(base, program, true);
      }
      return add_variants(pass, program, true);
    }
    pass.vertex = entry(program, "vertex", pass.line);
    pass.fragment = entry(program, "fragment", pass.line);
    add_variants(pass, program, std::ranges::any_of(program.pragmas(), [](const Pragma& pragma) {
                   return pragma.words[0].starts_with("multi_compile_fwd") ||
                          std::ranges::count(pragma.words, "DIRECTIONAL") > 0;
                 }));
  }

  std::string entry(const ProgramText& program, const char* stage, int line) const {
    const Pragma* pragma = program.pragma(stage);
    if (pragma == nullptr || pragma->words.size() < 2 || !is_identifier(pragma->words[1])) {
      fail(pragma != nullptr ? pragma->line : line,
           fmt::format("the program needs \"#pragma {}\" with a function's name", stage));
    }
    return pragma->words[1];
  }

  /// One that the material names wins over one that a property implies.
  std::vector<std::string>::const_iterator chosen_keyword(const std::vector<std::string>& words,
                                                          int line) const {
    const auto is_named = [&](auto& word) {
      return std::ranges::count(variant_.keywords, word) > 0;
    };
    const auto named = std::ranges::find_if(words, is_named);
    if (named == words.end()) {
      return std::ranges::find_if(words, [&](auto& word) { return enabled_.contains(word); });
    }
    if (const auto other = std::find_if(named + 1, words.end(), is_named); other != words.end()) {
      fail(line,
           fmt::format("the keywords {} and {} exclude each other; keep one", *named, *other));
    }
    return named;
  }

  /// From each line of keywords the one that is on, or else the first.
  std::string keyword_definitions(const ProgramText& program) {
    std::string text;
    for (const Pragma& pragma : program.pragmas()) {
      const std::string& kind = pragma.words[0];
      const bool feature = kind.starts_with("shader_feature");
      if (!feature && !lists_keywords(kind)) continue;
      const std::vector<std::string> words(pragma.words.begin() + 1, pragma.words.end());
      if (words.empty() || std::ranges::count(words, "DIRECTIONAL") > 0) continue;
      declared_.insert(words.begin(), words.end());
      const auto on = chosen_keyword(words, pragma.line);
      if (on == words.end() && feature && words.size() == 1) continue;
      const std::string& keyword = on != words.end() ? *on : words[0];
      if (!is_identifier(keyword)) fail(pragma.line, "a keyword may have letters, digits and _");
      if (keyword.find_first_not_of('_') != std::string::npos)
        text += fmt::format("#define {} 1\n", keyword);
    }
    return text;
  }

  /// Our includes tell the types of light apart as they run, so only the user's own #if needs a
  /// variant for each.
  void add_variants(PassPlan pass, const ProgramText& program, bool has_light_keywords) {
    std::string head = keyword_definitions(program);
    if (!plan_.is_universal) {
      head += pass.main_light ? "#define UNITY_PASS_FORWARDBASE 1\n"
                              : "#define UNITY_PASS_FORWARDADD 1\n";
    }
    if (variant_.gamma) head += "#define UNITY_COLORSPACE_GAMMA 1\n";
    if (has_light_keywords && pass.main_light) {
      head += "#define SHADOWS_SCREEN 1\n#define LIGHTPROBE_SH 1\n#define LIGHTMAP_OFF 1\n";
    }
    const auto add = [&](const std::string& keyword, unsigned types) {
      pass.hlsl = head + (keyword.empty() ? "" : "#define " + keyword + " 1\n") + program.text();
      pass.light_types = types;
      plan_.passes.push_back(pass);
    };
    const bool asks_which = program.mentions("POINT") || program.mentions("SPOT");
    const bool asks = asks_which || program.mentions("DIRECTIONAL") ||
                      program.mentions("USING_DIRECTIONAL_LIGHT");
    if (!has_light_keywords || !asks) return add("", pass.light_types);
    add("DIRECTIONAL", 1U << shader_directional);
    if (!pass.further_lights) return;
    pass.main_light = false;
    add("POINT", 1U << shader_point | (asks_which ? 0U : 1U << shader_spot));
    if (asks_which) add("SPOT", 1U << shader_spot);
  }

  const ShaderFile& shader_;
  const Variant& variant_;
  std::set<std::string> enabled_;
  std::set<std::string> declared_;
  std::set<std::ptrdiff_t> drawn_in_urp_;
  ShaderPlan plan_;
  std::optional<UnityProject> project_;
  std::optional<int> use_line_;  ///< Of the UsePass that is being followed.
};

}  // namespace

void ShaderPlan::refuse() const {
  std::string reasons;
  for (const Warning& warning : warnings) {
    reasons += fmt::format("; line {}: {}", warning.line, warning.text);
  }
  throw Error("{}: the shader has no pass that the forward renderer can draw{}", files[0].string(),
              reasons);
}

ShaderPlan plan_shader(const ShaderFile& shader, const Variant& variant) {
  return Planner(shader, variant).plan();
}

}  // namespace shadecast::shaderlab
