#pragma once

#include "kernel/scene/scene_data.h"

namespace shadecast {

struct SurfacePoint {
  glm::vec3 position;  ///< In render space.
  Rgba8 color;         ///< Unlit.
};

/// Spreads `count` points evenly by area, and leaves out those that fall where alpha cuts a hole.
/// If the look's colours are `linear`, the points' are encoded as sRGB.
std::vector<SurfacePoint> sample_surface(const Geometry& geometry, const Look& look, bool linear,
                                         int count);

}  // namespace shadecast
