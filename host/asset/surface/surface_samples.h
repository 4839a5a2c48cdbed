#pragma once

#include <algorithm>
#include <initializer_list>

#include "asset/bounds.h"
#include "io/hash.h"
#include "kernel/scene/scene_data.h"

namespace shadecast {

struct SurfacePoint {
  glm::vec3 position;       ///< In render space.
  glm::vec3 normal;         ///< The face's own.
  Rgba8 color{};            ///< Unlit.
  bool is_cut_out = false;  ///< By its material's alpha.
};

/// The primitives that are sampled. It leaves out invisible parts and stray points.
struct SampledSurface {
  const Geometry& geometry;
  const Look& look;
  std::size_t parts;  ///< Only the first so many.
  Bounds bounds;      ///< In render space. A primitive must lie wholly inside.

  bool holds(std::uint32_t part, std::initializer_list<glm::vec3> corners) const {
    return part < parts && !is_invisible(look.materials[look.part_materials[part]]) &&
           std::ranges::all_of(corners,
                               [&](glm::vec3 at) { return bounds.distance_to(at) <= 0.0; });
  }

  static bool is_invisible(const Material& material) {
    return material.alpha_mode == AlphaMode::mask
               ? material.color.a < material.alpha_cutoff
               : material.alpha_mode == AlphaMode::blend && material.color.a == 0.0f;
  }
};

/// Spreads `count` points evenly by area, in the order of the primitives. If the look's colours are
/// `linear`, the points' are encoded as sRGB. There are none without area.
std::vector<SurfacePoint> sample_surface(const SampledSurface& surface, bool linear, int count,
                                         Random& random);

/// Spreads them by length over the edges at which two faces meet at more than 30 degrees. A normal
/// is the mean of the two. There are none if there is no such edge.
std::vector<SurfacePoint> sample_creases(const SampledSurface& surface, int count, Random& random);

}  // namespace shadecast
