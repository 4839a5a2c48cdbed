#pragma once

#include "asset/asset.h"

namespace shadecast {

/// Makes given normals unit length, and computes those that are missing, zero or not finite. Edges
/// sharper than 30 degrees stay hard, and all of a `flat` mesh's, which may split vertices.
void complete_normals(Mesh& mesh);

/// Turns the given normals of the triangles where they point behind the face. Returns how many
/// triangles that were, or 0 for under a hundredth of the area, as most scans have some folded
/// slivers.
std::size_t turn_flipped_normals(Mesh& mesh);

}  // namespace shadecast
