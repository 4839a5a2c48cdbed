#pragma once

#include <map>

#include "gpu/draw.h"
#include "gpu/runtime/buffers.h"
#include "gpu/runtime/shader_kernel.h"
#include "kernel/shader/unity_space.h"

namespace shadecast {

struct Purpose;

/// Draws looks that have users' shaders on the GPU, as kernel/shader/shader_wave.h describes.
class ShaderPass {
 public:
  /// Does what `PassDrawer` does for other looks. `job` holds all of these on the GPU.
  void draw(Stream& stream, const std::shared_ptr<const Geometry>& geometry,
            const std::shared_ptr<const Look>& look, std::span<const Camera> cameras,
            const DrawJob& job, WaveMemory& memory, const PassImages& images);

 private:
  void prepare(Stream& stream, const Geometry& geometry, const ShaderLook& shaders);
  void draw_for(Purpose purpose, Stream& stream, const Look& look, const DrawJob& job,
                WaveMemory& memory, ShaderJob inputs, const PassImages& images);

  std::weak_ptr<const Geometry> geometry_;
  std::weak_ptr<const Look> look_;
  std::map<std::shared_ptr<const ShaderCode>, std::unique_ptr<ShaderKernel>> kernels_;
  bool has_loops_ = false;

  ShaderArrays arrays_;
  DeviceBuffer<ShaderMaterial> materials_;
  DeviceBuffer<float> values_;
  DeviceBuffer<ShaderSampler> samplers_;
  DeviceBuffer<ShaderPart> parts_;
  DeviceBuffer<ShaderView> views_;
  DeviceBuffer<int> light_sources_;
  DeviceBuffer<ShaderLight> lights_;

  DeviceBuffer<int> runaway_;
  PinnedBuffer flag_;
};

}  // namespace shadecast
