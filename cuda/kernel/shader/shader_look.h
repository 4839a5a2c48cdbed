#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "kernel/scene/scene_data.h"
#include "kernel/shader/abi.h"

namespace shadecast {

/// A user's shader in machine code, which is made when first asked for. Any thread may ask.
class ShaderCode {
 public:
  using Function = void (*)(const ShaderJob*, const ShaderBatch*, unsigned index);

  virtual ~ShaderCode() = default;

  virtual Function for_cpu() const = 0;
  /// A module with the kernel `shadecast_shade_all(ShaderJob, ShaderBatch)`.
  virtual std::string_view for_gpu(int compute_capability) const = 0;
};

/// What a shader needs and does, so that renderers can leave out the rest.
struct ShaderTraits {
  std::uint32_t front_passes = 0;  ///< One bit for each pass that draws front faces.
  std::uint32_t back_passes = 0;
  bool sees_through = false;      ///< It blends or clips, so a ray may have to go on.
  bool hides_own_layers = false;  ///< A pass writes depth alone, before the ones that blend.
  bool reads_reach = false;
  bool reads_further_lights = false;
  bool has_derivatives = false;
  bool has_loops = false;
};

struct ShaderMaterial {
  int program = -1;  ///< Negative for a built-in model.
  std::uint32_t first_value = 0;
  ShaderTraits traits;
  /// Where the look's values have the passes of each vertex. 0 if every triangle has them all.
  std::size_t first_passes_value = 0;
};

/// The users' shaders in a look. Each also has a stand-in among the look's own materials, which is
/// what shadow rays meet.
struct ShaderLook {
  struct Program {
    std::string name;
    std::shared_ptr<const ShaderCode> code;
  };

  Vector<Program> programs;
  Vector<ShaderMaterial> materials;  ///< One for each of the look's.
  Vector<float> values;
  /// Where the geometry has been changed for the shaders, `values` ends with the positions,
  /// normals, passes and any colours of its vertices, as a `ShaderJob` has them. This is where they
  /// start.
  std::optional<std::size_t> first_vertex_value;
  Vector<ShaderSampler> samplers;
  glm::dvec3 origin{0.0};  ///< Of render space, in the scene.
  double scale = 1.0;      ///< From scene units to render space.

  /// Throws if `runaway`, as a job left it, names a program.
  void require_ended(int runaway) const {
    if (runaway == 0) return;
    throw std::runtime_error(programs[runaway - 1].name + ": its loops ran more than " +
                             std::to_string(shader_loop_budget) +
                             " rounds for one pixel; check that they end");
  }
};

}  // namespace shadecast
