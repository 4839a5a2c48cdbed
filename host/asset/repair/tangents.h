#pragma once

#include "asset/asset.h"

namespace shadecast {

/// Gives MikkTSpace tangents to a mesh that has none, if `material` has a normal map. A vertex on
/// the seam of mirrored UVs is split. Where the UVs have no area the tangent is zero, which means
/// "none". The mesh's values must be finite, and its normals unit length.
void complete_tangents(Mesh& mesh, const Material& material);

}  // namespace shadecast
