#include "import/ply/ply.h"

#include <algorithm>
#include <functional>
#include <map>

#include "asset/vertices.h"
#include "import/common/triangulator.h"
#include "import/ply/ply_elements.h"

namespace shadecast {
namespace {

/// One material for each texture in use.
class Materials {
 public:
  Materials(Source& source, const PlyHeader& header) : source_(source), files_(header.textures) {}

  bool has_textures() const { return !files_.empty(); }

  int for_texture(int number) {
    if (number < 0 || files_.empty()) return -1;
    if (static_cast<std::size_t>(number) >= files_.size()) {
      source_.repair("missing texture", "a face's texnumber has no TextureFile comment");
      return -1;
    }
    std::vector<SourceMaterial>& materials = source_.asset.materials;
    const auto [known, is_new] = used_.try_emplace(number, static_cast<int>(materials.size()));
    if (is_new) {
      SourceMaterial material{.name = std::string(files_[number]), .alpha_from_texture = true};
      material.values.specular = glm::vec3(0);  // A scan's texture has its highlights already.
      material.values.color_map.texture = source_.add_image_file(files_[number]);
      materials.push_back(std::move(material));
    }
    return known->second;
  }

 private:
  Source& source_;
  const std::vector<std::string_view>& files_;
  std::map<int, int> used_;
};

void add_points(Source& source, Mesh points) {
  points.points = true;
  points.normals = std::vector<glm::vec3>();
  points.uvs = {};
  // Training leaves many splats that show nothing, often far from the rest.
  constexpr float faintest = 0.02f;
  std::vector<bool> shows;
  for (const glm::vec4& color : points.colors) shows.push_back(!(color.a < faintest));
  if (!shows.empty()) keep_vertices(points, [&](std::size_t i) { return shows[i]; });
  // Surfel maps declare a radius and leave it zero.
  if (std::none_of(points.radii.begin(), points.radii.end(), [](float r) { return r > 0; })) {
    points.radii.clear();
  }
  source.add_part(std::move(points));
}

void add_shared_vertices(Source& source, Mesh mesh, const PlyFaces& faces, Materials& materials) {
  Triangulator triangulator(source);
  mesh.radii.clear();
  mesh.triangles.reserve(faces.corners.size() - 2 * faces.sizes.size());
  const unsigned* face = faces.corners.data();
  for (const unsigned size : faces.sizes) {
    triangulator.add({face, size}, mesh);
    face += size;
  }
  if (!mesh.uvs[0].empty()) mesh.material = materials.for_texture(0);
  source.add_part(std::move(mesh));
}

/// Where faces carry colours or texture coordinates, each corner needs a vertex of its own.
void add_separate_vertices(Source& source, const Mesh& vertices, const PlyFaces& faces,
                           Materials& materials) {
  const bool has_uvs = !faces.uvs.empty() || !vertices.uvs[0].empty();
  // MeshLab writes both kinds of colour, and leaves the one that was never painted uniform.
  const auto varies = [](const std::vector<glm::vec4>& colors) {
    return std::adjacent_find(colors.begin(), colors.end(), std::not_equal_to()) != colors.end();
  };
  const bool color_by_face = !faces.colors.empty() && !varies(vertices.colors);

  Triangulator triangulator(source);
  std::map<int, Mesh> meshes;
  std::vector<unsigned> polygon;
  for (std::size_t face = 0, corner = 0; face < faces.sizes.size(); ++face) {
    const int texture = faces.textures.empty() ? 0 : faces.textures[face];
    Mesh& mesh = meshes[has_uvs ? materials.for_texture(texture) : -1];
    polygon.clear();
    for (; polygon.size() < faces.sizes[face]; ++corner) {
      const unsigned vertex = faces.corners[corner];
      polygon.push_back(static_cast<unsigned>(mesh.positions.size()));
      mesh.positions.push_back(vertices.positions[vertex]);
      if (!vertices.normals.empty()) mesh.normals.push_back(vertices.normals[vertex]);
      if (has_uvs)
        mesh.uvs[0].push_back(faces.uvs.empty() ? vertices.uvs[0][vertex] : faces.uvs[corner]);
      if (color_by_face) {
        mesh.colors.push_back(faces.colors[face]);
      } else if (!vertices.colors.empty()) {
        mesh.colors.push_back(vertices.colors[vertex]);
      }
    }
    triangulator.add(polygon, mesh);
  }
  for (auto& [material, mesh] : meshes) {
    mesh.material = material;
    source.add_part(std::move(mesh));
  }
}

void add_surface(Source& source, Mesh vertices, const PlyFaces& faces, Materials& materials) {
  if (materials.has_textures() && faces.uvs.empty() && vertices.uvs[0].empty()) {
    source.repair("missing texture coordinates", "the TextureFile is not used");
  }
  if (faces.colors.empty() && faces.textures.empty()) {
    add_shared_vertices(source, std::move(vertices), faces, materials);
  } else {
    add_separate_vertices(source, vertices, faces, materials);
  }
}

/// Half of all opaque colours are NaNs as floats, and widening one would change its red.
void read_packed_colors_as_bits(PlyHeader& header) {
  if (header.encoding == PlyEncoding::ascii) return;
  for (PlyElement& element : header.elements) {
    for (PlyProperty& property : element.properties) {
      if ((property.name == "rgb" || property.name == "rgba") && property.type.size == 4) {
        property.type.kind = PlyType::Kind::unsigned_integer;
      }
    }
  }
}

void skip_element(Source& source, const PlyElement& element, PlyRecords& records) {
  if (element.count == 0 || element.properties.empty()) return;
  if (element.name == "vertex" || element.name == "face" || element.name == "tristrips") {
    source.fail("the header has two {} elements; export the file again", element.name);
  }
  if (element.name == "edge")
    source.repair("skipped lines", fmt::format("{} edges", element.count));
  for (std::size_t i = 0; i < element.count; ++i) records.read(element, i);
}

}  // namespace

void import_ply(Source& source) {
  TextReader text(source.file().bytes, source.name());
  PlyHeader header = read_ply_header(source, text);
  read_packed_colors_as_bits(header);
  for (const std::string_view texture : header.textures) source.mention(texture);
  const PlyElement* vertex = header.find("vertex");
  const PlyElement* face = header.find("face");
  const PlyElement* strips = header.find("tristrips");
  if (vertex == nullptr) source.fail("there is nothing to draw: the header counts no vertices");
  if (face == nullptr && strips == nullptr) {
    source.limits().spheres.require(vertex->count, source.name());
  } else {
    source.limits().triangles.require(std::max(vertex->count / 3, face ? face->count : 0),
                                      source.name());
  }

  PlyRecords records(source, header, text);
  Mesh vertices;
  std::vector<PlyFaces> surfaces;
  for (const PlyElement& element : header.elements) {
    if (&element == vertex) {
      vertices = read_ply_vertices(source, element, records);
    } else if (&element == face || &element == strips) {
      surfaces.push_back(read_ply_faces(source, element, records, vertex->count));
    } else {
      skip_element(source, element, records);
    }
  }
  records.finish();

  if (surfaces.empty()) return add_points(source, std::move(vertices));
  Materials materials(source, header);
  if (surfaces.size() > 1) add_surface(source, vertices, surfaces.front(), materials);
  add_surface(source, std::move(vertices), surfaces.back(), materials);
}

}  // namespace shadecast
