#include "shaderlab/spirv/uniforms.h"

#include <algorithm>

#include "io/error.h"

namespace shadecast::shaderlab {
namespace {

/// As many floats as Direct3D's constant buffer holds.
constexpr unsigned max_floats = 16384;

/// A variable that the renderer sets, and its place in the library's Context. Where the place has
/// "{0}", that stands for the scalar's number.
struct BuiltIn {
  std::string_view name;
  std::string_view place;
  unsigned count;
};

constexpr BuiltIn built_ins[] = {
    {"unity_ObjectToWorld", "c->part->object_to_world", 16},
    {"unity_WorldToObject", "c->part->world_to_object", 16},
    {"unity_WorldTransformParams", "c->part->transform_params", 4},
    {"unity_MatrixV", "c->view->world_to_view", 16},
    {"unity_MatrixInvV", "c->view->view_to_world", 16},
    {"unity_MatrixVP", "c->view->world_to_clip", 16},
    {"glstate_matrix_projection", "c->view->view_to_clip", 16},
    {"unity_CameraProjection", "c->view->view_to_clip", 16},
    {"unity_CameraInvProjection", "c->view->clip_to_view", 16},
    {"_WorldSpaceCameraPos", "c->view->position", 4},
    {"_ScreenParams", "c->view->screen_params", 4},
    {"_ProjectionParams", "c->view->projection_params", 4},
    {"_ZBufferParams", "c->view->z_buffer_params", 4},
    {"unity_OrthoParams", "c->view->ortho_params", 4},
    {"_WorldSpaceLightPos0", "c->light->position", 4},
    {"_LightColor0", "c->light->color", 4},
    {"_MainLightPosition", "c->light->position", 4},
    {"_MainLightColor", "c->light->color", 4},
    {"_AdditionalLightsPosition", "c->light[further_light(c, ({0}) / 4)].position[({0}) % 4]",
     4096},
    {"_AdditionalLightsColor", "c->light[further_light(c, ({0}) / 4)].color[({0}) % 4]", 4096},
    {"shadecast_further_falloff", "further_reach(c, {0})->falloff", 1024},
    {"shadecast_further_shadow", "further_reach(c, {0})->shadow", 1024},
    {"shadecast_further_lights", "(float)(c->job->light_count - 1)", 1},
    {"unity_WorldToLight", "c->light->world_to_light", 16},
    {"_LightMatrix0", "c->light->world_to_light", 16},
    {"shadecast_is_spot", "c->light->is_spot", 1},
    {"shadecast_is_main", "c->light->is_main", 1},
    {"shadecast_falloff", "c->reach->falloff", 1},
    {"shadecast_shadow", "c->reach->shadow", 1},
    {"shadecast_ambient_occlusion", "c->fragment->ambient_occlusion", 1},
    {"shadecast_traced_ambient", "c->fragment->traced_ambient", 4},
    {"shadecast_ambient", "c->job->ambient", 4},
    {"shadecast_panorama_levels", "(float)c->job->panorama.level_count", 1}};

}  // namespace

bool follows_eye(std::string_view name) {
  const auto* found = std::ranges::find(built_ins, name, &BuiltIn::name);
  return found != std::end(built_ins) && found->count < 16 &&
         (found->place.starts_with("c->view") || found->place == "c->light->position");
}

std::string UniformLayout::reference(const std::string& name, unsigned count, UniformKind kind,
                                     const std::string& index) {
  const auto* built_in = std::ranges::find(built_ins, name, &BuiltIn::name);
  if (built_in != std::end(built_ins)) {
    if (count > built_in->count || (built_in->count == 16 && count != 16)) {
      throw Error("{} has {} numbers in Unity, and is declared with {}", name, built_in->count,
                  count);
    }
    if (built_in->count > 16) return fmt::format(fmt::runtime(built_in->place), index);
    return built_in->count == 1 ? std::string(built_in->place)
                                : fmt::format("{}[{}]", built_in->place, index);
  }
  // Two passes may declare one name with different types.
  auto found = std::ranges::find_if(uniforms, [&](const Uniform& uniform) {
    return uniform.name == name && uniform.count == count && uniform.kind == kind;
  });
  if (found == uniforms.end()) {
    const unsigned offset = uniforms.empty() ? 0 : uniforms.back().offset + uniforms.back().count;
    if (offset + count > max_floats) {
      throw Error("with {}, the uniforms hold more than {} numbers", name, max_floats);
    }
    found = uniforms.insert(found, {name, offset, count, kind});
  }
  return fmt::format("c->values[{} + {}]", found->offset, index);
}

}  // namespace shadecast::shaderlab
