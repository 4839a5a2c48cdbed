#pragma once

#include "kernel/shader/unity_space.h"
#include "scene/scene.h"
#include "shaderlab/compile/compiled_shader.h"

namespace shadecast {

/// Where a part lies in the arrays of a geometry that has no instances.
struct PartRange {
  std::uint32_t part = 0;
  std::uint32_t first_triangle = 0;
  std::uint32_t triangle_count = 0;
  std::uint32_t first_vertex = 0;
  std::uint32_t vertex_count = 0;

  std::span<const Triangle> triangles(const Geometry& geometry) const {
    return std::span(geometry.triangles).subspan(first_triangle, triangle_count);
  }
};

/// Null for a part with a built-in model.
const shaderlab::CompiledShader* shader_of(const Look& look, std::uint32_t part);

/// Runs a scene's shaders outside any picture, on the CPU. Several threads may use it at once.
class ShaderCalls {
 public:
  /// Takes the scene as no shader has changed it.
  explicit ShaderCalls(const Scene& scene);
  ShaderCalls(const ShaderCalls&) = delete;
  ShaderCalls& operator=(const ShaderCalls&) = delete;

  /// It sees the scene from no special side.
  const Camera& any_camera() const { return camera_; }

  /// Where a pass puts a part's vertices for a camera, in render space. One that it sends out of
  /// the world is NaN. Without a camera, the pass must not depend on one.
  Vector<glm::vec3> positions(const PartRange& range, int pass, const Camera* camera) const;

  /// Leaves a part's fragments to the passes with these bits. Only while nothing else runs.
  void choose_passes(const PartRange& range, std::uint32_t passes);

  /// Fills a row of texels: white where the shader draws on the triangle, and black where it
  /// clips. Texel `i` has `first + (i * step, 0)` as the weights of the second and third corner.
  void trace_holes(const Triangle& triangle, glm::vec2 first, float step, glm::vec2 first_pixel,
                   std::span<Rgba8> texels) const;

  /// Throws if a shader's loops did not end.
  void require_ended() const { look_->shaders->require_ended(runaway_); }

 private:
  ShaderFragment fragment_on(const Triangle& triangle) const;

  std::shared_ptr<const Geometry> geometry_;
  std::shared_ptr<const Look> look_;
  RenderSpace space_;
  ImageSettings image_;
  Camera camera_;
  ShaderFrame frame_;
  Vector<ShaderPart> parts_;
  TextureLayout layout_;
  Vector<Rgba8> texels_;
  Vector<float> passes_;
  Vector<ShaderReach> unshadowed_;
  Vector<ShaderCode::Function> functions_;
  ShaderJob job_;
  mutable int runaway_ = 0;
};

}  // namespace shadecast
