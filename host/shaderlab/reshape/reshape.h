#pragma once

#include "io/limits.h"
#include "scene/scene.h"

// Shaders that move vertices, or that cut holes into their shadows, change a scene before it is
// drawn. Renderers then need to know nothing of either.

namespace shadecast {

/// Returns whether any object has such a shader. Spheres that do become meshes. The shapes must
/// then be built without instances, and the scene given to `reshape`.
bool prepare_reshaping(SceneDescription& description);

/// Gives the scene other shapes and another look, and `seen_from` where those depend on the
/// camera. `subject` is what the look was built for.
void reshape(const SceneDescription& description, const Bounds& subject, const Limits& limits,
             Scene& scene);

}  // namespace shadecast
