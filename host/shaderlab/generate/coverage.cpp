#include "shaderlab/generate/coverage.h"

#include <algorithm>
#include <cmath>

namespace shadecast::shaderlab {
namespace {

bool replaces_color(const PassPlan& pass) {
  const PassState& state = pass.state;
  return pass.main_light && std::ranges::count(state.writes_channel, true) == 3 &&
         state.destination == Factor::zero && state.source != Factor::dst_color &&
         state.source != Factor::one_minus_dst_color;
}

/// Whether the main texture is read only at the mesh's coordinates, tiled or not.
bool maps_main_texture(const CompiledPass& pass, const std::string& name) {
  const glm::dvec2 uv(0.31, 0.57);
  const glm::dvec4 tiling(1.7, 2.3, 0.13, 0.29);
  const auto uniform = [&](const ScalarCode::Origin& from) {
    return from.name == name + "_ST" && from.index >= 0 && from.index < 4 ? tiling[from.index]
                                                                          : NAN;
  };
  const std::vector<double> at_vertex = pass.vertex.code.evaluate([&](const auto& from) {
    return from.name == ":TEXCOORD0" && from.index < 2 ? uv[from.index] : uniform(from);
  });
  const ScalarCode& code = pass.fragment.code;
  const std::vector<double> values = code.evaluate([&](const ScalarCode::Origin& from) {
    for (const Port& output : pass.vertex.outputs) {
      if (from.name == ":" + output.semantic && from.index < std::ssize(output.scalars)) {
        return at_vertex[output.scalars[from.index]];
      }
    }
    return uniform(from);
  });
  for (ScalarCode::Id id = 0; id < std::ssize(values); ++id) {
    if (code.origin(id).name != texel_origin(name)) continue;
    const glm::dvec2 at(values[code.origin(id).coordinates[0]],
                        values[code.origin(id).coordinates[1]]);
    if (at != uv && at != uv * glm::dvec2(tiling) + glm::dvec2(tiling.z, tiling.w)) return false;
  }
  return true;
}

/// Tries the tests that lead to a discard on numbers either side of the usual threshold.
Cutout cutout_of(const CompiledPass& pass, const ShaderPlan& plan) {
  const Stage& fragment = pass.fragment;
  if (fragment.discards.empty()) return Cutout::none;
  if (!maps_main_texture(pass, plan.main_texture)) return Cutout::other;
  const auto discards = [&](double cutoff, bool expected) {
    const std::vector<double> values = fragment.code.evaluate([&](const ScalarCode::Origin& from) {
      if (from.name == texel_origin(plan.main_texture) && from.index == 3) return 0.6;
      if (from.name == plan.main_color && from.index == 3) return 0.7;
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

/// A hull that is painted over, or that a stencil keeps off the body, shows what its far side
/// would.
void put_hulls_behind(std::vector<CompiledPass>& passes) {
  const auto paints = [](const CompiledPass& pass) {
    const PassState& state = pass.plan.state;
    return (replaces_color(pass.plan) || state.destination == Factor::one_minus_src_alpha) &&
           state.draws_front && state.writes_depth;
  };
  for (auto pass = passes.begin(); pass != passes.end(); ++pass) {
    PassState& state = pass->plan.state;
    const bool behind = (!state.writes_depth && std::any_of(pass + 1, passes.end(), paints)) ||
                        (state.avoids_stencil && pass != passes.begin());
    if (!pass->moves || !behind) continue;
    state.draws_front = false;
    state.draws_back = true;
  }
}

/// The first of those that are most like a plain surface.
int choose_body(const std::vector<CompiledPass>& passes) {
  const auto likeness = [](const CompiledPass& pass) {
    const PassPlan& plan = pass.plan;
    return std::tuple(plan.main_light, plan.state.draws_front || !pass.moves, replaces_color(plan),
                      !pass.moves, plan.state.draws_front);
  };
  return static_cast<int>(std::ranges::max_element(passes, {}, likeness) - passes.begin());
}

}  // namespace

void describe_coverage(const ShaderPlan& plan, std::vector<CompiledPass>& passes,
                       GeneratedShader& shader) {
  put_hulls_behind(passes);
  shader.pass_count = static_cast<int>(passes.size());
  shader.body_pass = choose_body(passes);
  shader.body_draws_front = passes[shader.body_pass].plan.state.draws_front;
  shader.offset = passes[shader.body_pass].plan.state.offset;
  shader.blends = true;
  ShaderTraits& traits = shader.traits;
  bool hides_front = false, hides_back = false;
  std::optional<Cutout> cutout;
  for (int i = 0; i < shader.pass_count; ++i) {
    const CompiledPass& pass = passes[i];
    const PassState& state = pass.plan.state;
    shader.moving_passes |= pass.moves ? 1U << i : 0U;
    traits.front_passes |= state.draws_front ? 1U << i : 0U;
    traits.back_passes |= state.draws_back ? 1U << i : 0U;
    traits.reads_further_lights |= pass.plan.further_lights;
    const bool is_hull = pass.moves && !state.draws_front && i != shader.body_pass;
    if (!replaces_color(pass.plan) || is_hull) continue;
    shader.blends = false;
    const Cutout own = cutout_of(pass, plan);
    cutout = cutout.value_or(own) == own ? own : Cutout::other;
    hides_front |= state.draws_front && own == Cutout::none;
    hides_back |= state.draws_back && own == Cutout::none;
  }
  // A pass with triangles of its own has no other pass to hide what lies behind those.
  const bool has_clear_shell =
      shader.moving_passes != 0 && std::ranges::any_of(passes, [](auto& pass) {
        return !replaces_color(pass.plan) || !pass.fragment.discards.empty();
      });
  traits.sees_through = has_clear_shell || (traits.front_passes != 0) != hides_front ||
                        (traits.back_passes != 0) != hides_back;
  shader.cutout = hides_front || hides_back ? Cutout::none : cutout.value_or(Cutout::none);
}

}  // namespace shadecast::shaderlab
