#pragma once

#include "io/hash.h"
#include "kernel/scene/scene_data.h"

namespace shadecast {

struct SurfacePoint {
  glm::vec3 position;       ///< In render space.
  glm::vec3 normal;         ///< The face's own.
  Rgba8 color{};            ///< Unlit.
  bool is_cut_out = false;  ///< By its material's alpha.
};

/// Spreads `count` points evenly by area over the first `parts`, in the order of the primitives. If
/// the look's colours are `linear`, the points' are encoded as sRGB. There are none without area.
std::vector<SurfacePoint> sample_surface(const Geometry& geometry, std::size_t parts,
                                         const Look& look, bool linear, int count, Random& random);

/// Spreads them by length over the edges at which two faces meet at more than 30 degrees. A normal
/// is the mean of the two. There are none if there is no such edge.
std::vector<SurfacePoint> sample_creases(const Geometry& geometry, std::size_t parts, int count,
                                         Random& random);

}  // namespace shadecast
