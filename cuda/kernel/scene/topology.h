#pragma once

#include "kernel/scene/scene_data.h"

namespace shadecast {

/// What a tree depends on, apart from its boxes.
class Topology {
 public:
  Topology() = default;
  explicit Topology(const Geometry& geometry)
      : animation_(geometry.animation),
        counts_{geometry.flat_triangles(), geometry.spheres.size(), geometry.instances.size()} {
    for (const SharedMesh& mesh : geometry.meshes) counts_.push_back(mesh.triangle_count);
  }

  /// Whether a tree of this topology can be refitted. The counts make that right, and the common
  /// animation keeps its boxes small.
  bool suits(const Geometry& geometry) const {
    return animation_ && animation_ == geometry.animation && counts_ == Topology(geometry).counts_;
  }

 private:
  std::shared_ptr<const void> animation_;
  std::vector<std::size_t> counts_;
};

}  // namespace shadecast
