#pragma once

#include <map>

#include "asset/asset.h"

struct aiAnimation;
struct aiMesh;
struct aiNode;

namespace shadecast {

/// Where each node is in `Animation::nodes`, by its name.
using NodeNumbers = std::map<std::string, int>;

NodePose rest_pose(const aiNode& node);

/// The morph targets, and the weights if `skinned`: for each bone, and then for a last joint that
/// the vertices of no bone follow.
Rig convert_rig(const aiMesh& mesh, bool skinned);

Clip convert_clip(const aiAnimation& animation, const NodeNumbers& nodes);

}  // namespace shadecast
