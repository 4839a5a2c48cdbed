#pragma once

#include <functional>
#include <string>

#include "kernel/scene/scene_data.h"

namespace shadecast {

/// The first `parts` as binary PLY. `to_file` takes a position from render space to the file's. A
/// sphere becomes an octahedron.
std::string surface_as_ply(const Geometry& geometry, std::size_t parts,
                           const std::function<glm::dvec3(glm::dvec3)>& to_file);

}  // namespace shadecast
