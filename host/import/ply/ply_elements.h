#pragma once

#include <vector>

#include "asset/asset.h"
#include "import/ply/ply_records.h"

namespace shadecast {

/// Polygons of three or more corners, with what PLY can attach to them instead of to vertices.
struct PlyFaces {
  std::vector<unsigned> sizes;
  std::vector<unsigned> corners;  ///< In range.
  std::vector<glm::vec2> uvs;     ///< For each corner, or empty.
  std::vector<glm::vec4> colors;  ///< For each face, or empty.
  std::vector<int> textures;      ///< For each face, or empty. Unchecked; negative means none.
};

/// A mesh without triangles.
Mesh read_ply_vertices(Source& source, const PlyElement& element, PlyRecords& records);

/// Reads a "face" or a "tristrips" element.
PlyFaces read_ply_faces(Source& source, const PlyElement& element, PlyRecords& records,
                        std::size_t vertex_count);

}  // namespace shadecast
