#pragma once

#include "cpu/band.h"
#include "kernel/scene/camera_passes.h"
#include "kernel/shader/fragments.h"

namespace shadecast {

/// Shades one drawing of a look that has users' shaders, calling each as its hit is found.
class CpuShaders {
 public:
  /// The arguments must outlive the drawing.
  CpuShaders(const SceneView& scene, const Geometry& geometry, const Look& look,
             std::span<const Camera> cameras);
  CpuShaders(const CpuShaders&) = delete;
  CpuShaders& operator=(const CpuShaders&) = delete;

  void draw(const Band& band, const CameraPass& camera_pass) const;

  /// Throws if a shader's loops did not end.
  void require_ended() const { shaders_.require_ended(runaway_); }

 private:
  /// Fills one pixel of the passes that `purpose` serves.
  void draw_pixel(const EmbreeTracer& tracer, int view, Purpose purpose, int x, int y,
                  const PassImages& images, std::size_t pixel) const;

  const SceneView& scene_;
  const ShaderLook& shaders_;
  std::span<const Camera> cameras_;
  Vector<ShaderPart> parts_;
  ShaderFrame frame_;
  ShaderArrays arrays_;
  std::array<ShaderJob, 4> jobs_;  ///< For each quantity.
  Vector<ShaderCode::Function> functions_;
  int runaway_ = 0;
};

}  // namespace shadecast
