#pragma once

#include "asset/asset.h"

namespace shadecast {

/// The kind of repair that `complete_normals` makes. Most scans and CAD files need it.
inline constexpr const char* computed_normals = "computed normals";

/// Makes given normals unit length, and computes those that are missing, zero or not finite. Edges
/// sharper than 30 degrees stay hard, which may split vertices. Returns how many had no normal.
std::size_t complete_normals(Mesh& mesh);

}  // namespace shadecast
