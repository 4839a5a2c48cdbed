#pragma once

#include <array>

#include "kernel/shader/fragments.h"

namespace shadecast {

/// A look's users' shaders, ready to run on the CPU for one drawing.
class CpuShaders {
 public:
  /// The arguments must outlive the drawing.
  CpuShaders(const SceneView& scene, const Geometry& geometry, const Look& look,
             std::span<const Camera> cameras);
  CpuShaders(const CpuShaders&) = delete;
  CpuShaders& operator=(const CpuShaders&) = delete;

  const ShaderArrays& arrays() const { return arrays_; }

  /// Runs the fragment's own program.
  void shade(Purpose purpose, ShaderFragment& fragment, const ShaderReach* reaches) const {
    const ShaderBatch batch{&fragment, reaches, 1, fragment.program};
    functions_[fragment.program](&jobs_[shader_quantity(purpose)], &batch, 0);
  }

  /// Throws if a shader's loops did not end.
  void require_ended() const { shaders_.require_ended(runaway_); }

 private:
  const ShaderLook& shaders_;
  Vector<ShaderPart> parts_;
  ShaderFrame frame_;
  ShaderArrays arrays_;
  std::array<ShaderJob, 4> jobs_;  ///< For each quantity.
  Vector<ShaderCode::Function> functions_;
  int runaway_ = 0;
};

}  // namespace shadecast
