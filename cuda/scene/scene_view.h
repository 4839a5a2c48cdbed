#pragma once

#include "film/image_settings.h"
#include "light/environment.h"
#include "light/lamp.h"
#include "material/objects_view.h"

namespace shadecast {

/// Ambient occlusion, and the invisible floor that shows it.
struct Occlusion {
  int rays = 0;  ///< For each pixel; 0 turns ambient occlusion off.
  float distance = 0.0f;

  float ground_opacity = 0.0f;  ///< Of a full shadow; 0 turns the ground off.
  float ground_height = 0.0f;
  int ground_rays = 0;
};

/// All that an integrator reads.
struct SceneView : ObjectsView {
  View<const Light> lights;
  EnvironmentView environment;
  Occlusion occlusion;
  ImageSettings image;
};

}  // namespace shadecast
