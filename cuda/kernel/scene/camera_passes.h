#pragma once

#include "kernel/film/pass_set.h"
#include "kernel/scene/scene_view.h"

namespace shadecast {

/// One set of camera rays, and the passes that it serves.
struct CameraPass {
  SamplePattern pattern;
  bool picture = false;
  bool blended = false;
  bool centres = false;

  bool serves(Sampling sampling) const {
    return sampling == Sampling::lit ? picture : sampling == Sampling::blended ? blended : centres;
  }
};

inline std::vector<CameraPass> camera_passes_of(const SceneView& scene, const PassImages& images) {
  const CameraPass sampled{scene.pattern, images.has(Sampling::lit), images.has(Sampling::blended)};
  std::vector<CameraPass> camera_passes;
  if (sampled.picture || sampled.blended) camera_passes.push_back(sampled);
  if (!images.has(Sampling::centre)) return camera_passes;
  if (camera_passes.empty() || scene.pattern.count() > 1) camera_passes.emplace_back();
  camera_passes.back().centres = true;
  return camera_passes;
}

}  // namespace shadecast
