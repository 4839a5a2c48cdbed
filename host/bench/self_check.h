#pragma once

#include "kernel/scene/renderer.h"
#include "scene/scene.h"

namespace shadecast {

struct SelfCheck {
  /// Of the covered pixels of the worst image, the share that is off by more than two levels.
  double differing_share = 0.0;
  std::string worst_image;

  /// Rays that graze an edge may fall either way, which in these small images is up to 0.1%.
  bool agrees() const { return differing_share <= 0.005; }
};

struct SelfCheckStage {
  const char* name;
  Scene scene;
  int views;
};

/// Small built-in scenes with a mesh, a sphere, a texture and shadows. Between them they need every
/// variant of the kernels, and each integrator with and without see-through layers.
std::vector<SelfCheckStage> self_check_stages();

/// Draws those with both renderers, as far as their PNG files, and compares the files.
SelfCheck check_against(Renderer& renderer, Renderer& reference);

}  // namespace shadecast
