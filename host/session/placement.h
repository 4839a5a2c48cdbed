#pragma once

#include "session/loader.h"
#include "session/views/views.h"

namespace shadecast {

/// A loaded scene, and where its asset was put.
struct PlacedScene {
  Scene scene;
  Subject subject;
  Stamp file;       ///< The asset's.
  Bounds measured;  ///< What the asset's place and scale come from.
  double scale = 1.0;
  glm::dmat4 to_world{1.0};  ///< From the asset's file to the Y-up world, scale included.
};

/// The box that `place_asset` would take for the first object.
Bounds measure_asset(SceneLoader& loader, SceneDescription& description, bool keep_units);

/// The asset is the first object, as `name_asset` makes it. Unless `keep_units`, its box is centred
/// and its longest side scaled to 1, before the description's own transform of it. `measured`
/// takes the place of that box.
PlacedScene place_asset(SceneLoader& loader, SceneDescription description, bool keep_units,
                        const std::optional<Bounds>& measured = {});

/// A whole scene stays as it is, since its lights and camera are in its units.
PlacedScene place_scene(SceneLoader& loader, SceneDescription description);

}  // namespace shadecast
