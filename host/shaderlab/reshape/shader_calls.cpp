#include "shaderlab/reshape/shader_calls.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <glm/gtc/type_ptr.hpp>

#include "kernel/scene/host_memory.h"
#include "scene/viewpoint.h"

namespace shadecast {
namespace {

Camera camera_from_aside(const Scene& scene) {
  const Bounds& bounds = scene.shapes.bounds;
  const glm::dvec3 back = orbit_direction(37.0, 23.0);
  const glm::dvec3 position = bounds.center() + 2.0 * bounds.longest_side() * back;
  return to_camera(perspective(position, upright_axes(back), 40.0, scene.image), scene);
}

/// World space is then clip space, so a position comes back with all of a float's precision.
void drop_camera(ShaderView& view) {
  for (float* matrix : {view.world_to_view, view.view_to_world, view.view_to_clip,
                        view.clip_to_view, view.world_to_clip}) {
    for (int i = 0; i < 16; ++i) matrix[i] = i % 5 == 0 ? 1.0f : 0.0f;
  }
}

glm::dmat4 from_rows(const float (&rows)[16]) { return glm::transpose(glm::make_mat4(rows)); }

/// From SV_POSITION back to render space.
class Unprojection {
 public:
  Unprojection(const ShaderView& view, const RenderSpace& space)
      : to_view_(glm::inverse(from_rows(view.view_to_clip))),
        to_world_(from_rows(view.view_to_world)),
        space_(space) {}

  glm::vec3 operator()(glm::dvec4 clip) const {
    glm::dvec4 seen = to_view_ * clip;
    // In perspective w comes from z, where a float keeps few digits of the depth. So unless the
    // shader has changed z by more than its rounding, the depth is taken from the clip's w alone.
    const double rounding = 2e-6 * std::abs(to_view_[2].w) *
                            (std::abs(clip.w) + 2.0 * glm::length(glm::dvec3(to_world_[3])));
    if (std::abs(seen.w - 1.0) < rounding) seen.w = 1.0;
    const glm::dvec3 world = to_world_ * (seen / seen.w);
    const glm::dvec3 position = space_.from_scene({-world.x, world.y, world.z});
    constexpr double farthest = 1e4;  // In render space, where the scene's size is near 1.
    return seen.w > 0.0 && glm::length(position) < farthest ? position : glm::dvec3(NAN);
  }

 private:
  glm::dmat4 to_view_, to_world_;
  RenderSpace space_;
};

}  // namespace

const shaderlab::CompiledShader* shader_of(const Look& look, std::uint32_t part) {
  const int program = look.shaders->materials[look.part_materials[part]].program;
  if (program < 0) return nullptr;
  return dynamic_cast<const shaderlab::CompiledShader*>(look.shaders->programs[program].code.get());
}

ShaderCalls::ShaderCalls(const Scene& scene)
    : geometry_(scene.shapes.geometry),
      look_(scene.look),
      space_(scene.shapes.space),
      image_(scene.image),
      camera_(camera_from_aside(scene)),
      frame_(*look_, {&camera_, 1}, image_),
      parts_(shader_parts(*look_->shaders, *geometry_)),
      layout_(look_->textures),
      passes_(geometry_->positions.size()),
      unshadowed_(frame_.lights.size(), {1.0f, 1.0f}) {
  SceneView view{};
  for_each_array([](auto& array, auto& seen) { seen = HostMemory::view(array); }, *geometry_,
                 view.geometry);
  view.textures = HostMemory::lay_out(
      look_->textures, layout_, texels_,
      [](std::size_t rows, const auto& make) { tbb::parallel_for(std::size_t{0}, rows, make); });
  view.environment = {look_->environment, HostMemory::view(look_->panorama->levels),
                      HostMemory::view(look_->panorama->texels)};
  view.image.samples = 1;
  const ShaderLook& shaders = *look_->shaders;
  job_ = shader_job(
      *look_, view,
      {HostMemory::view(shaders.materials), HostMemory::view(shaders.values),
       HostMemory::view(shaders.samplers), HostMemory::view(parts_), HostMemory::view(frame_.views),
       HostMemory::view(frame_.light_sources), HostMemory::view(frame_.lights)},
      &runaway_);
  job_.passes = passes_.data();
  for (const ShaderLook::Program& program : shaders.programs) {
    functions_.push_back(program.code->for_cpu());
  }
}

ShaderFragment ShaderCalls::fragment_on(const Triangle& triangle) const {
  const ShaderMaterial& material = look_->shaders->materials[look_->part_materials[triangle.part]];
  const glm::uvec3 corners = triangle.corners;
  return {.program = material.program,
          .first_value = material.first_value,
          .part = triangle.part,
          .corners = {corners.x, corners.y, corners.z},
          .ambient_occlusion = 1.0f};
}

Vector<glm::vec3> ShaderCalls::positions(const PartRange& range, int pass,
                                         const Camera* camera) const {
  ShaderFrame frame(*look_, {camera != nullptr ? camera : &camera_, 1}, image_);
  if (camera == nullptr) drop_camera(frame.views[0]);
  ShaderJob job = job_;
  job.views = frame.views.data();
  job.lights = frame.lights.data();
  // A vertex runs as the first corner of one of its triangles, which may give it a tangent.
  Vector<const Triangle*> around(range.vertex_count);
  for (const Triangle& triangle : range.triangles(*geometry_)) {
    for (int i = 0; i < 3; ++i) around[triangle.corners[i] - range.first_vertex] = &triangle;
  }
  const auto rest = geometry_->positions.begin() + range.first_vertex;
  Vector<glm::vec3> moved(rest, rest + range.vertex_count);
  const auto place = shader_of(*look_, range.part)->placer();
  const Unprojection unproject(frame.views[0], space_);
  tbb::parallel_for(std::uint32_t{0}, range.vertex_count, [&](std::uint32_t i) {
    if (around[i] == nullptr) return;
    ShaderFragment fragment = fragment_on(*around[i]);
    std::rotate(fragment.corners, std::ranges::find(fragment.corners, range.first_vertex + i),
                std::end(fragment.corners));
    glm::vec4 clip(NAN);
    place(&job, &fragment, pass, &clip.x);
    moved[i] = unproject(clip);
  });
  require_ended();
  return moved;
}

void ShaderCalls::choose_passes(const PartRange& range, std::uint32_t passes) {
  std::fill_n(passes_.begin() + range.first_vertex, range.vertex_count,
              std::bit_cast<float>(passes));
}

void ShaderCalls::trace_holes(const Triangle& triangle, glm::vec2 first, float step,
                              glm::vec2 first_pixel, std::span<Rgba8> texels) const {
  ShaderFragment fragment = fragment_on(triangle);
  fragment.back = !shader_of(*look_, triangle.part)->generated().body_draws_front;
  fragment.depth = glm::distance(camera_.position, geometry_->positions[triangle.corners.x]) *
                   image_.depth_scale;
  const ShaderBatch batch{&fragment, unshadowed_.data(), 1, fragment.program};
  for (std::size_t i = 0; i < texels.size(); ++i) {
    for (int lane = 0; lane < 3; ++lane) {
      fragment.lanes[lane][0] = first.x + step * static_cast<float>(i + (lane == 1 ? 1 : 0));
      fragment.lanes[lane][1] = first.y + (lane == 2 ? step : 0.0f);
    }
    // A dither over the screen becomes one over the texels.
    fragment.pixel[0] = first_pixel.x + static_cast<float>(i) + 0.5f;
    fragment.pixel[1] = first_pixel.y + 0.5f;
    functions_[fragment.program](&job_, &batch, 0);
    const std::uint8_t drawn = fragment.through[0] < 1.0f ? 255 : 0;
    texels[i] = {drawn, drawn, drawn, 255};
  }
}

}  // namespace shadecast
