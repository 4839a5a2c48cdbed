#pragma once

#include <optional>
#include <string>
#include <vector>

#include "import/common/source.h"

namespace shadecast {

/// Indices from 0, all in range.
struct ObjCorner {
  static constexpr unsigned none = ~0U;

  unsigned position = none;
  unsigned uv = none;
  unsigned normal = none;

  bool operator==(const ObjCorner&) const = default;
};

/// The faces, or the points, that share an object, a group and a material.
struct ObjPart {
  std::size_t material = 0;  ///< Into `ObjStatements::materials`.
  bool points = false;
  /// The corners, with an array for each kind of index, so that a kind which the file does not use
  /// costs no memory. `uvs` and `normals` stop at the last corner that has one.
  std::vector<unsigned> positions, uvs, normals;
  std::vector<unsigned> face_sizes;
  std::vector<bool> flat_faces;  ///< Those outside every smoothing group.

  void add(const ObjCorner& corner) {
    const auto add_optional = [this](std::vector<unsigned>& indices, unsigned index) {
      if (index == ObjCorner::none) return;
      indices.resize(positions.size(), ObjCorner::none);
      indices.push_back(index);
    };
    add_optional(uvs, corner.uv);
    add_optional(normals, corner.normal);
    positions.push_back(corner.position);
  }

  ObjCorner corner(std::size_t i) const {
    return {positions[i], i < uvs.size() ? uvs[i] : ObjCorner::none,
            i < normals.size() ? normals[i] : ObjCorner::none};
  }

  void keep_first(std::size_t corners) {
    for (auto* indices : {&positions, &uvs, &normals}) {
      if (indices->size() > corners) indices->resize(corners);
    }
  }
};

/// What an OBJ file says, with its three separate kinds of index.
struct ObjStatements {
  std::vector<glm::dvec3> positions;
  /// As written. Alpha is 0 for a position without a colour, and the array stops at the last with.
  std::vector<glm::vec4> colors;
  std::vector<glm::vec2> uvs;
  std::vector<glm::vec3> normals;
  std::vector<ObjPart> parts;                            ///< In order of first appearance.
  std::vector<std::optional<std::string>> materials{1};  ///< The first stands for no `usemtl`.
  std::vector<std::string_view> libraries;               ///< The text after each `mtllib`.
};

ObjStatements read_obj_statements(Source& source);

}  // namespace shadecast
