#pragma once

#include "kernel/scene/scene_data.h"

namespace shadecast {

/// This bounds the memory of a bake, whatever the scene.
inline constexpr std::size_t max_surfels = 2'000'000;

/// Spreads sites over both sides of every surface, `resolution` of them along `subject_side`. They
/// lie farther apart where that would make more than 24 * resolution^2, or `max_surfels`, or in a
/// scene that is mostly a tangle a third of that.
SurfelLayout lay_out_surfels(const Geometry& geometry, double subject_side, int resolution);

/// Keeps the last layout, so that a scene whose light has changed needs no new one.
class SurfelLayoutCache {
 public:
  std::shared_ptr<const SurfelLayout> layout(const std::shared_ptr<const Geometry>& geometry,
                                             double subject_side, int resolution);

 private:
  std::weak_ptr<const Geometry> geometry_;
  double subject_side_ = 0.0;
  int resolution_ = 0;
  std::shared_ptr<const SurfelLayout> layout_;
};

}  // namespace shadecast
