#pragma once

#include "asset/asset.h"

namespace shadecast {

/// Gives MikkTSpace tangents to a mesh that has none, if `material` has a normal map. A vertex on
/// the seam of mirrored UVs is split. Where the UVs have no area the tangent is zero, which means
/// "none". The mesh's values must be finite, and its normals unit length.
void complete_tangents(Mesh& mesh, const Material& material);

/// Whether a normal map would use tangents from the mesh's file whose handedness opposes its UVs
/// nearly everywhere. Sketchfab exports such tangents, and they light every bevel from the wrong
/// side. Valid tangents of mirrored UVs are mirrored too.
bool has_opposed_tangents(const Mesh& mesh, const Material& material);

/// The asset with computed tangents wherever a normal map would use the file's, as in Blender. Null
/// if there are none.
std::shared_ptr<const Asset> with_computed_tangents(const Asset& asset);

inline constexpr const char* opposed_tangents = "opposed tangents";  ///< The kind of that repair.

}  // namespace shadecast
