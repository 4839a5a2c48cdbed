#include "shaderlab/generate/link.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "io/error.h"
#include "shaderlab/generate/trial_vertex.h"

namespace shadecast::shaderlab {
namespace {

using Id = ScalarCode::Id;

/// The library's function for each semantic of a vertex.
constexpr std::pair<std::string_view, std::string_view> attributes[] = {
    {"POSITION0", "position"},  {"SV_POSITION0", "position"}, {"NORMAL0", "normal"},
    {"TANGENT0", "tangent"},    {"COLOR0", "color"},          {"TEXCOORD0", "first_uv"},
    {"TEXCOORD1", "second_uv"}, {"TEXCOORD2", "second_uv"},   {"TEXCOORD3", "second_uv"}};

/// Direct3D has 32 registers of four.
constexpr int max_varyings = 128;

/// Unrolling the corners keeps their outputs in registers, but with more it doubles NVRTC's time.
constexpr int max_unrolled = 12;

bool is_position(const Port& port) {
  return port.semantic == "SV_POSITION0" || port.semantic == "POSITION0" ||
         port.semantic == "VPOS0";
}

const Port* find_port(const std::vector<Port>& ports,
                      std::initializer_list<std::string_view> semantics) {
  const auto found = std::ranges::find_first_of(ports, semantics, {}, &Port::semantic);
  return found != ports.end() ? &*found : nullptr;
}

class Linker {
 public:
  Linker(const PassPlan& pass, Stage& vertex, Stage& fragment, std::vector<Warning>& warnings)
      : pass_(pass), vertex_(vertex), fragment_(fragment), warnings_(warnings) {}

  std::string link(int number, ShaderTraits& traits, UniformLayout& layout) {
    const std::string results = read_results();
    const std::vector<unsigned> fragment_lanes = fragment_.code.live_lanes();
    for (const Port& input : fragment_.inputs) feed_fragment(input, fragment_lanes);
    const std::vector<unsigned> vertex_lanes = vertex_.code.live_lanes();
    for (const Port& input : vertex_.inputs) feed_vertex(input, vertex_lanes);
    note_uniforms(vertex_.code, vertex_lanes, traits, layout);
    note_uniforms(fragment_.code, fragment_lanes, traits, layout);
    const bool derivatives =
        std::ranges::any_of(fragment_lanes, [](unsigned lanes) { return lanes > 1; });
    traits.has_derivatives |= derivatives;
    traits.has_loops |= vertex_.has_loops || fragment_.has_loops;

    note_mapped_samplers(fragment_lanes, layout);
    return fmt::format(R"(
INLINE int vertex_{0}(struct Context* c, int corner, float* out) {{
{1}{2}  return 1;
}}

INLINE int fragment_{0}(struct Context* c, float (*in)[{3}], float* out) {{
{4}  return 1;
}}

INLINE void pass_{0}(struct Context* c) {{
  float in[3][{3}], out[13];
  const int corners = {5};
  {7}
  for (int corner = 0; corner < 3; ++corner) {{
    if (corner < corners && !vertex_{0}(c, corner, in[corner])) return;
  }}
  if (!fragment_{0}(c, in, out)) return;
{6}}}
)",
                       number, gathered(), vertex_.code.print(), std::max(varyings_, 1),
                       fragment_.code.print(), derivatives ? "3" : "c->fragment->on_sphere ? 1 : 3",
                       results, varyings_ <= max_unrolled ? "UNROLLED_ON_GPU" : "ROLLED_ON_GPU");
  }

  std::string link_position(int number, UniformLayout& layout, bool& moves_with_eye) {
    const Port& position = *std::ranges::find_if(vertex_.outputs, is_position);
    for (std::size_t i = 0; i < position.scalars.size(); ++i) {
      vertex_.code.effect(fmt::format("out[{}] = $0;", i), {position.scalars[i]});
    }
    const std::vector<unsigned> lanes = vertex_.code.live_lanes();
    for (const Port& input : vertex_.inputs) feed_vertex(input, lanes);
    for (Id id = 0; id < std::ssize(lanes); ++id) {
      moves_with_eye |= lanes[id] != 0 && follows_eye(vertex_.code.origin(id).name);
    }
    ShaderTraits unused;
    note_uniforms(vertex_.code, lanes, unused, layout);
    return fmt::format(
        "\nINLINE int position_{}(struct Context* c, int corner, float* out) {{\n{}{}  return "
        "1;\n}}\n",
        number, gathered(), vertex_.code.print());
  }

 private:
  void warn(std::string text) { warnings_.push_back({pass_.line, std::move(text)}); }

  std::string gathered() const {
    std::string text;
    for (const std::string_view name : gathered_) {
      text += fmt::format("  float {0}[4];\n  corner_{0}(c, corner, {0});\n", name);
    }
    return text;
  }

  void note_mapped_samplers(const std::vector<unsigned>& lanes, UniformLayout& layout) const {
    Scalars uvs, varyings;
    for (const Port& input : vertex_.inputs) {
      if (!input.semantic.starts_with("TEXCOORD")) continue;
      uvs.insert(uvs.end(), input.scalars.begin(), input.scalars.end());
    }
    const std::vector<bool> at_vertex = vertex_.code.following_from(uvs);
    for (const auto& [output, input] : handed_over_) {
      if (at_vertex[output]) varyings.push_back(input);
    }
    const std::vector<bool> mapped = fragment_.code.following_from(varyings);
    for (Id id = 0; id < std::ssize(lanes); ++id) {
      const std::string& origin = fragment_.code.origin(id).name;
      if (lanes[id] == 0 || !mapped[id] || origin.empty()) continue;
      for (Uniform& uniform : layout.uniforms) {
        uniform.needs_uvs |= origin == texel_origin(uniform.name);
      }
    }
  }

  static std::string as_real(const ScalarCode& code, Id id) {
    return code.is_real(id) ? "$0" : "(float)(int)$0";
  }

  static void set(ScalarCode& code, Id input, const std::string& real) {
    code.initialize(input, code.is_real(input) ? real : "to_signed(" + real + ")");
  }

  /// One number fills a whole colour; other missing channels are 0, and alpha is 1.
  void copy_result(const Port& port, int first, std::size_t count) {
    const Scalars& scalars = port.scalars;
    for (std::size_t i = 0; i < count; ++i) {
      const Id id = i < scalars.size()    ? scalars[i]
                    : scalars.size() == 1 ? scalars[0]
                                          : fragment_.code.literal(i == 3 ? 1.0f : 0.0f);
      fragment_.code.effect(fmt::format("out[{}] = {};", first + i, as_real(fragment_.code, id)),
                            {id});
    }
  }

  /// Returns the C that uses them.
  std::string read_results() {
    const std::vector<Port>& outputs = fragment_.outputs;
    const Port* color = find_port(outputs, {"SV_TARGET0", "COLOR0"});
    if (color == nullptr && !outputs.empty()) {
      throw Error("the function {} has no result marked SV_Target or COLOR", pass_.fragment);
    }
    if (find_port(outputs, {"SV_DEPTH0", "DEPTH0"}) != nullptr)
      warn("the depth that SV_Depth gives is ignored");
    copy_result(color != nullptr ? *color : Port{}, 0, 4);
    const auto factor = [&](Factor first, Factor further) {
      return fmt::format("c->light->is_main ? {} : {}", static_cast<int>(first),
                         static_cast<int>(pass_.surface.empty() ? first : further));
    };
    // A surface shader's further lights are added, and fade as its first pass does.
    const PassState& state = pass_.state;
    const Factor added = state.source == Factor::src_alpha ? Factor::src_alpha : Factor::one;
    std::string text;
    for (int channel = 0; channel < 3; ++channel) {
      if (!state.writes_channel[channel]) continue;
      text += fmt::format("  blend(c, {}, out, {}, {});\n", channel, factor(state.source, added),
                          factor(state.destination, Factor::one));
    }
    if (pass_.surface.empty() || !pass_.main_light) return text;
    int first = 4;
    for (const char* quantity : {"albedo", "normal", "material"}) {
      if (const Port* port = find_port(outputs, {fmt::format("SV_TARGET{}", first / 3)})) {
        copy_result(*port, first, 3);
        text += fmt::format("  report_surface(c, shader_{}, out + {});\n", quantity, first);
      }
      first += 3;
    }
    return text;
  }

  /// The stages meet by semantic, or by name where there is none.
  const Port* source_of(const Port& input) const {
    const Port* best = nullptr;
    for (const Port& output : vertex_.outputs) {
      if (output.semantic != input.semantic) continue;
      if (output.name == input.name || (best == nullptr && !input.semantic.empty())) best = &output;
    }
    return best;
  }

  void feed_fragment(const Port& input, const std::vector<unsigned>& lanes) {
    ScalarCode& code = fragment_.code;
    const Port* source = source_of(input);
    for (std::size_t i = 0; i < input.scalars.size(); ++i) {
      const Id id = input.scalars[i];
      if (lanes[id] == 0) continue;
      if (is_position(input)) {
        set(code, id, fmt::format("window_position(c, $l, {})", i));
      } else if (input.semantic == "VFACE0" || input.semantic == "SV_ISFRONTFACE0") {
        set(code, id,
            input.semantic == "VFACE0" ? "c->fragment->back ? -1.0f : 1.0f"
                                       : "c->fragment->back ? 0.0f : 1.0f");
      } else if (source == nullptr || i >= source->scalars.size()) {
        warn(
            fmt::format("the vertex function does not give {} in full, so it is zero", input.name));
      } else {
        if (input.no_perspective) warn("noperspective is ignored");
        if (varyings_ == max_varyings)
          throw Error("the stages pass more than {} numbers", max_varyings);
        const Id output = source->scalars[i];
        vertex_.code.effect(fmt::format("out[{}] = {};", varyings_, as_real(vertex_.code, output)),
                            {output});
        set(code, id,
            input.flat ? fmt::format("in[0][{}]", varyings_)
                       : fmt::format("interpolated(c, $l, in[0] + {0}, in[1] + {0}, in[2] + {0})",
                                     varyings_));
        handed_over_.emplace_back(output, id);
        ++varyings_;
      }
    }
  }

  void feed_vertex(const Port& input, const std::vector<unsigned>& lanes) {
    const auto* attribute =
        std::ranges::find_if(attributes, [&](auto& a) { return a.first == input.semantic; });
    for (std::size_t i = 0; i < input.scalars.size(); ++i) {
      if (lanes[input.scalars[i]] == 0) continue;
      if (attribute == std::end(attributes) || i >= 4) {
        return warn(
            fmt::format("meshes have nothing for the vertex input {}, so it is zero", input.name));
      }
      gathered_.insert(attribute->second);
      set(vertex_.code, input.scalars[i], fmt::format("{}[{}]", attribute->second, i));
    }
  }

  void note_uniforms(const ScalarCode& code, const std::vector<unsigned>& lanes,
                     ShaderTraits& traits, UniformLayout& layout) {
    for (Id id = 0; id < std::ssize(lanes); ++id) {
      const std::string& name = code.origin(id).name;
      if (lanes[id] == 0 || name.empty()) continue;
      const bool is_further =
          name == "shadecast_further_falloff" || name == "shadecast_further_shadow";
      traits.reads_further_lights |= is_further;
      traits.reads_reach |= is_further || name == "shadecast_falloff" || name == "shadecast_shadow";
      if (!pass_.is_given_lights && (name == "_WorldSpaceLightPos0" || name == "_LightColor0")) {
        warn(
            "this pass reads the light's variables, which Unity sets only for a pass with "
            "Tags { \"LightMode\" = \"ForwardBase\" }; it is drawn as if it had that tag");
      }
      for (Uniform& uniform : layout.uniforms) uniform.is_read |= uniform.name == name;
    }
  }

  const PassPlan& pass_;
  Stage& vertex_;
  Stage& fragment_;
  std::vector<Warning>& warnings_;
  std::set<std::string_view> gathered_;
  std::vector<std::pair<Id, Id>> handed_over_;  ///< Outputs, and the inputs that they feed.
  int varyings_ = 0;
};

}  // namespace

bool moves_vertices(const Stage& vertex) {
  const TrialVertex trial;
  const std::vector<double> values = vertex.code.evaluate(trial);
  const auto position = std::ranges::find_if(vertex.outputs, is_position);
  if (position == vertex.outputs.end() || position->scalars.size() != 4) {
    throw Error("the vertex function has no float4 result marked SV_POSITION");
  }
  const glm::dvec4 expected = trial.lens * trial.view * trial.model * trial.point;
  constexpr double rounding = 1e-6;  // The shader's constants are floats.
  for (int i = 0; i < 4; ++i) {
    if (!(std::abs(values[position->scalars[i]] - expected[i]) < rounding)) return true;
  }
  return false;
}

std::string link_pass(const PassPlan& pass, int number, Stage vertex, Stage fragment,
                      ShaderTraits& traits, UniformLayout& layout, std::vector<Warning>& warnings) {
  return Linker(pass, vertex, fragment, warnings).link(number, traits, layout);
}

std::string link_position(const PassPlan& pass, int number, Stage vertex, UniformLayout& layout,
                          GeneratedShader& shader) {
  Stage no_fragment;
  return Linker(pass, vertex, no_fragment, shader.warnings)
      .link_position(number, layout, shader.moves_with_eye);
}

}  // namespace shadecast::shaderlab
