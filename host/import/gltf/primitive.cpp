#include "import/gltf/primitive.h"

#include <algorithm>

namespace shadecast::gltf {
namespace {

Value draco_extension(const Value& primitive) {
  return primitive.extension("KHR_draco_mesh_compression");
}

std::size_t shapes_of(Topology topology, std::size_t corners) {
  if (topology == Topology::points) return corners;
  if (topology == Topology::triangles) return corners / 3;
  return std::max<std::size_t>(corners, 2) - 2;
}

/// Lists the vertices that `indices` use, and makes the indices point into that list.
Selection renumber(std::vector<std::uint32_t>& indices, std::size_t vertex_count) {
  std::vector<std::uint32_t> used;
  // A table is faster than sorting, but must not be much longer than the indices.
  if (vertex_count <= 16 * indices.size()) {
    std::vector<std::uint32_t> table(vertex_count);
    for (const std::uint32_t index : indices) table[index] = 1;
    if (std::find(table.begin(), table.end(), 0) == table.end()) return {vertex_count};
    for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) {
      if (table[vertex] == 0) continue;
      table[vertex] = used.size();
      used.push_back(vertex);
    }
    for (std::uint32_t& index : indices) index = table[index];
  } else {
    used = indices;
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (std::uint32_t& index : indices) {
      index = std::lower_bound(used.begin(), used.end(), index) - used.begin();
    }
  }
  return {used.size(), std::move(used)};
}

}  // namespace

Topology read_topology(const Value& primitive) {
  const std::size_t mode = primitive["mode"].natural_or(4);
  if (mode > 6) primitive["mode"].fail("{} is not a glTF primitive mode", mode);
  return static_cast<Topology>(mode);
}

std::size_t count_shapes(const Value& primitive, Document& document, Buffers& buffers,
                         const Accessors& accessors) {
  const Topology topology = read_topology(primitive);
  if (const Value draco = draco_extension(primitive)) {
    if (topology == Topology::points) draco.fail("Draco in glTF holds triangles, not points");
    const DracoCounts counts = read_draco_counts(draco, buffers.view(draco["bufferView"]).bytes);
    // Draco keeps a vertex and an opposite corner for each corner, beside the face itself.
    constexpr double triangle_bytes = 36, vertex_bytes = 12;
    document.count_unpacked(triangle_bytes * counts.triangles + vertex_bytes * counts.vertices,
                            draco);
    return counts.triangles;
  }
  const Value indices = primitive["indices"];
  const std::size_t corners =
      accessors.count(indices ? indices : primitive["attributes"]["POSITION"]);
  if (topology == Topology::triangles && corners % 3 != 0) {
    document.source().repair("skipped corners", "a list of triangles ends inside a triangle");
  }
  return shapes_of(topology, corners);
}

Primitive::Primitive(const Value& json, Document& document, Buffers& buffers, Accessors& accessors)
    : json_(json),
      source_(document.source()),
      accessors_(accessors),
      topology_(read_topology(json)) {
  if (const Value draco = draco_extension(json)) {
    draco_ = decode_draco(draco, buffers.view(draco["bufferView"]).bytes, document);
    indices_ = std::move(draco_->indices);
    topology_ = Topology::triangles;
  } else if (json["indices"]) {
    indices_ = accessors.get_indices(json["indices"]).read_indices();
  }
  if (const auto positions = attribute("POSITION", 3, 3)) vertex_count_ = positions->count;
  select_vertices();
}

std::optional<Accessor> Primitive::attribute(std::string_view name, int fewest, int most) const {
  const Value reference = json_["attributes"][name];
  if (!reference) return std::nullopt;
  if (draco_) {
    if (const auto packed = draco_->attributes.find(name); packed != draco_->attributes.end()) {
      Accessor accessor = packed->second;
      accessor.normalized |= reference.follow("accessors")["normalized"].boolean_or(false);
      if (accessor.components < fewest || accessor.components > most) {
        reference.fail("its Draco data has {} components, not {}", accessor.components, most);
      }
      if (accessor.count < vertex_count_) reference.fail("its Draco data has too few vertices");
      return accessor;
    }
  }
  return accessors_.get(reference, fewest, most, vertex_count_);
}

void Primitive::select_vertices() {
  if (!indices_) {
    used_ = {vertex_count_};
    return;
  }
  for (const std::uint32_t index : *indices_) {
    if (index < vertex_count_) continue;
    json_["indices"].fail("index {} is out of range: there are {} vertices", index, vertex_count_);
  }
  used_ = renumber(*indices_, vertex_count_);
}

std::vector<glm::uvec3> Primitive::assemble_triangles() const {
  std::vector<glm::uvec3> triangles(
      shapes_of(topology_, indices_ ? indices_->size() : used_.count));
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    // The corner orders of the specification's section 3.7.2.1.
    glm::uvec3 corners{3 * i, 3 * i + 1, 3 * i + 2};
    if (topology_ == Topology::strip) corners = {i, i + 1 + i % 2, i + 2 - i % 2};
    if (topology_ == Topology::fan) corners = {i + 1, i + 2, 0};
    for (int k = 0; k < 3; ++k) triangles[i][k] = indices_ ? (*indices_)[corners[k]] : corners[k];
  }
  return triangles;
}

Mesh Primitive::take_mesh(const MaterialUse& material) {
  Mesh mesh;
  mesh.material = material.index;
  mesh.points = topology_ == Topology::points;
  mesh.flat = !json_["attributes"]["NORMAL"];
  if (!mesh.points) mesh.triangles = assemble_triangles();
  indices_.reset();

  mesh.positions = read<glm::dvec3>("POSITION");
  if (!mesh.points) mesh.normals = read<glm::vec3>("NORMAL");
  // glTF's bitangent points up the image, which is +v here, so tangents need no change.
  if (!mesh.normals.empty()) mesh.tangents = read<glm::vec4>("TANGENT");

  for (std::size_t slot = 0; slot < mesh.uvs.size(); ++slot) {
    // The first set is kept even if unread, for a scene that puts its own texture on the mesh.
    if (slot > 0 && !material.reads_uvs[slot]) continue;
    const std::string name = fmt::format("TEXCOORD_{}", material.uv_sets[slot]);
    mesh.uvs[slot] = read<glm::vec2>(name);
    if (material.reads_uvs[slot] && mesh.uvs[slot].empty()) {
      source_.repair("missing texture coordinates", name);
      mesh.uvs[slot].assign(used_.count, glm::vec2(0));
    }
    for (glm::vec2& uv : mesh.uvs[slot]) uv.y = 1 - uv.y;
  }

  mesh.srgb_colors = false;
  if (std::optional<Accessor> colors = attribute("COLOR_0", 3, 4)) {
    // Integer colours can mean nothing else, and some exporters forget to say so.
    colors->normalized = true;
    mesh.colors = colors->read(used_, glm::vec4(1));
  }
  return mesh;
}

}  // namespace shadecast::gltf
