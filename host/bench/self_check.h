#pragma once

#include "kernel/scene/renderer.h"

namespace shadecast {

struct SelfCheck {
  /// Of the covered pixels of the worst image, the share that is off by more than two levels.
  double differing_share = 0.0;
  std::string worst_image;

  /// Rays that graze an edge may fall either way, which in these small images is up to 0.1%.
  bool agrees() const { return differing_share <= 0.005; }
};

/// Draws built-in scenes with both renderers, as far as their PNG files, and compares those. The
/// scenes have a mesh, spheres, a texture, see-through layers and shadows.
SelfCheck check_against(Renderer& renderer, Renderer& reference);

}  // namespace shadecast
