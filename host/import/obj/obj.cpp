#include "import/obj/obj.h"

#include <algorithm>

#include "import/common/color_range.h"
#include "import/common/triangulator.h"
#include "import/obj/obj_materials.h"
#include "import/obj/obj_statements.h"

namespace shadecast {
namespace {

constexpr unsigned none = ObjCorner::none;

/// Gives each distinct corner of a part one vertex, in time that depends only on the part's size.
class VertexTable {
 public:
  explicit VertexTable(std::size_t positions) : newest_(positions, none) {
    vertices_.reserve(positions);
    older_.reserve(positions);
  }

  const std::vector<ObjCorner>& vertices() const { return vertices_; }

  unsigned vertex_for(const ObjCorner& corner) {
    // The tip of a cone has a normal for each face. A vertex too many is harmless, and a search
    // through all of them would be quadratic.
    constexpr int longest_search = 12;
    unsigned& newest = newest_[corner.position];
    unsigned vertex = newest;
    for (int step = 0; vertex != none && step < longest_search; ++step, vertex = older_[vertex]) {
      if (vertices_[vertex] == corner) return vertex;
    }
    older_.push_back(newest);
    newest = static_cast<unsigned>(vertices_.size());
    vertices_.push_back(corner);
    return newest;
  }

  void clear() {
    for (const ObjCorner& vertex : vertices_) newest_[vertex.position] = none;
    vertices_.clear();
    older_.clear();
  }

 private:
  std::vector<ObjCorner> vertices_;
  std::vector<unsigned> newest_;  ///< For each position, the last vertex made of it.
  std::vector<unsigned> older_;   ///< For each vertex, the one before it with the same position.
};

/// Empty if no vertex has the attribute, and zero for those that lack it.
template <class Value>
std::vector<Value> gather(const std::vector<Value>& values, const std::vector<ObjCorner>& vertices,
                          unsigned ObjCorner::*index) {
  std::vector<Value> gathered;
  if (values.empty()) return gathered;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    if (vertices[i].*index >= values.size()) continue;
    gathered.resize(vertices.size(), Value(0));
    gathered[i] = values[vertices[i].*index];
  }
  return gathered;
}

std::vector<glm::vec4> gather_colors(const ObjStatements& obj,
                                     const std::vector<ObjCorner>& vertices) {
  std::vector<glm::vec4> colors = gather(obj.colors, vertices, &ObjCorner::position);
  const auto is_absent = [](const glm::vec4& color) { return color.a == 0; };
  if (std::all_of(colors.begin(), colors.end(), is_absent)) return {};
  std::replace_if(colors.begin(), colors.end(), is_absent, glm::vec4(1));
  return colors;
}

/// Gives the corners of flat faces their polygon's normal, unless they have their own.
void add_face_normals(ObjStatements& obj, ObjPart& part) {
  part.normals.resize(part.positions.size(), none);
  for (std::size_t face = 0, first = 0; face < part.face_sizes.size();
       first += part.face_sizes[face++]) {
    const std::span normals = std::span(part.normals).subspan(first, part.face_sizes[face]);
    if (!part.flat_faces[face] || std::ranges::count(normals, none) == 0) continue;
    const auto edge = [&](std::size_t corner) {
      return obj.positions[part.positions[first + corner]] - obj.positions[part.positions[first]];
    };
    glm::dvec3 area(0.0);
    for (std::size_t i = 2; i < normals.size(); ++i) area += glm::cross(edge(i - 1), edge(i));
    if (!std::isnormal(glm::length(area))) continue;
    std::ranges::replace(normals, none, static_cast<unsigned>(obj.normals.size()));
    obj.normals.emplace_back(glm::normalize(area));
  }
}

Mesh make_mesh(ObjStatements& obj, ObjPart part, VertexTable& table, Triangulator& triangulator) {
  const std::size_t flat_faces = std::ranges::count(part.flat_faces, true);
  const bool is_flat = flat_faces == part.flat_faces.size();
  if (flat_faces > 0 && !is_flat) add_face_normals(obj, part);
  table.clear();
  // In place, since touching fresh memory costs as much as parsing.
  std::vector<unsigned>& indices = part.positions;
  for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = table.vertex_for(part.corner(i));
  part.uvs = std::vector<unsigned>();
  part.normals = std::vector<unsigned>();

  Mesh mesh{.flat = is_flat, .points = part.points};
  mesh.positions = gather(obj.positions, table.vertices(), &ObjCorner::position);
  mesh.normals = gather(obj.normals, table.vertices(), &ObjCorner::normal);
  mesh.uvs[0] = gather(obj.uvs, table.vertices(), &ObjCorner::uv);
  mesh.colors = gather_colors(obj, table.vertices());
  if (part.points) return mesh;

  mesh.triangles.reserve(indices.size() - 2 * part.face_sizes.size());
  const unsigned* face = indices.data();
  for (const unsigned size : part.face_sizes) {
    triangulator.add({face, size}, mesh);
    face += size;
  }
  return mesh;
}

/// Some scanners put a normal where the colour belongs.
void settle_colors(Source& source, std::vector<glm::vec4>& colors) {
  const auto is_direction = [](const glm::vec4& c) { return std::min({c.r, c.g, c.b}) < -0.5f; };
  if (std::any_of(colors.begin(), colors.end(), is_direction)) {
    source.repair("ignored colours", "the numbers after the vertices are negative");
    colors.clear();
  }
  normalize_colors(colors);
}

}  // namespace

void import_obj(Source& source) {
  ObjStatements obj = read_obj_statements(source);
  settle_colors(source, obj.colors);
  ObjMaterials materials(source);
  for (const std::string_view names : obj.libraries) materials.read_libraries(names);

  VertexTable table(obj.positions.size());
  Triangulator triangulator(source);
  source.asset.meshes.reserve(obj.parts.size());
  for (ObjPart& part : obj.parts) {
    if (part.positions.empty()) continue;
    const int material = materials.use(obj.materials[part.material]);
    Mesh mesh = make_mesh(obj, std::move(part), table, triangulator);
    mesh.material = material;
    source.add_part(std::move(mesh));
  }
  materials.finish();
}

}  // namespace shadecast
