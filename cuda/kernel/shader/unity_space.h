#pragma once

#include <span>

#include "kernel/shader/shader_look.h"

// A scene's objects, cameras and lights as Unity would show them to a shader.

namespace shadecast {

Vector<ShaderPart> shader_parts(const ShaderLook& shaders, const Geometry& geometry);

/// What changes with the cameras.
struct ShaderFrame {
  ShaderFrame(const Look& look, std::span<const Camera> cameras, const ImageSettings& image);

  Vector<ShaderView> views;
  /// The look's light behind each of a view's lights. The first is the main light: the brightest
  /// directional one, or else -1 for a black one.
  Vector<int> light_sources;
  Vector<ShaderLight> lights;
};

/// A look's and a frame's arrays, in the memory of the processor that draws.
struct ShaderArrays {
  View<const ShaderMaterial> materials;
  View<const float> values;
  View<const ShaderSampler> samplers;
  View<const ShaderPart> parts;
  View<const ShaderView> views;
  View<const int> light_sources;
  View<const ShaderLight> lights;
};

ShaderJob shader_job(const Look& look, const SceneView& scene, const ShaderArrays& arrays,
                     int* runaway);

}  // namespace shadecast
