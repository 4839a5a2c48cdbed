#pragma once

#include "scene/scene.h"

// The shape itself, in the world of the camera files. Both take the scene's first `parts`.

namespace shadecast {

std::string mesh_ply(const Scene& scene, std::size_t parts, bool z_up);

/// `count` samples of the surface and as many of its creases, in random order.
std::string points_npz(const Scene& scene, std::size_t parts, bool z_up, int count, Random random);

}  // namespace shadecast
