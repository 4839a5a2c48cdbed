#pragma once

#include "kernel/film/pass_set.h"
#include "kernel/scene/scene_view.h"

namespace shadecast {

/// One set of camera rays, and the passes that it serves.
struct Sweep {
  SamplePattern pattern;
  bool picture = false;
  bool blended = false;
  bool centres = false;

  bool serves(Sampling sampling) const {
    return sampling == Sampling::lit ? picture : sampling == Sampling::blended ? blended : centres;
  }
};

inline std::vector<Sweep> sweeps_of(const SceneView& scene, const PassImages& images) {
  const Sweep sampled{scene.pattern, images.has(Sampling::lit), images.has(Sampling::blended)};
  std::vector<Sweep> sweeps;
  if (sampled.picture || sampled.blended) sweeps.push_back(sampled);
  if (!images.has(Sampling::centre)) return sweeps;
  if (sweeps.empty() || scene.pattern.count() > 1) sweeps.emplace_back();
  sweeps.back().centres = true;
  return sweeps;
}

}  // namespace shadecast
