#pragma once

#include <glm/glm.hpp>
#include <span>
#include <vector>

#include "import/common/source.h"

namespace shadecast {

/// Splits polygons, which may be concave or reach their holes through slits, into triangles.
///
/// The split depends only on the corners' positions, not on the first corner or the direction. So
/// a face and its reversed twin coincide exactly, even where they are not flat.
class Triangulator {
 public:
  /// Polygons that cross themselves are noted there as a repair.
  explicit Triangulator(Source& source) : source_(source) {}

  /// Appends to `mesh.triangles`, wound as `corners` are. Those are three or more, and index
  /// `mesh.positions`.
  void add(std::span<const unsigned> corners, Mesh& mesh) {
    if (corners.size() == 3) {
      mesh.triangles.emplace_back(corners[0], corners[1], corners[2]);
    } else {
      split(corners, mesh);
    }
  }

 private:
  void split(std::span<const unsigned> corners, Mesh& mesh);

  Source& source_;
  // Kept between polygons, to save allocations.
  std::vector<unsigned> forward_;
  std::vector<unsigned> backward_;
  std::vector<glm::dvec3> offsets_;
  std::vector<glm::dvec2> outline_;
  std::vector<glm::uvec3> pieces_;
};

}  // namespace shadecast
