#pragma once

#include <set>

#include "import/gltf/nodes.h"

namespace shadecast::gltf {

/// A clip that is at fault has its `problem`, and no channels.
std::vector<Clip> read_clips(Document& document, const NodeTree& nodes, Accessors& accessors);

/// The nodes, by their rank, whose morph weights a clip changes.
std::set<int> nodes_with_moving_weights(const std::vector<Clip>& clips);

}  // namespace shadecast::gltf
