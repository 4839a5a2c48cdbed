#include "import/ply/ply_elements.h"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cmath>

#include "import/common/color_range.h"

namespace shadecast {
namespace {

std::optional<std::size_t> find_property(const PlyElement& element, std::string_view name,
                                         bool list) {
  for (std::size_t i = 0; i < element.properties.size(); ++i) {
    const PlyProperty& property = element.properties[i];
    if (property.name == name && property.count_type.has_value() == list) return i;
  }
  return {};
}

/// The properties that make up a vector, under the first of their spellings that is complete.
template <int size>
class Columns {
 public:
  using Names = std::array<std::string_view, size>;

  Columns(const PlyElement& element, std::initializer_list<Names> spellings) {
    for (const Names& names : spellings) {
      found_ = true;
      for (int i = 0; i < size; ++i) {
        const auto place = find_property(element, names[i], false);
        found_ = found_ && place;
        places_[i] = place.value_or(0);
      }
      if (found_) return;
    }
  }

  explicit operator bool() const { return found_; }
  std::size_t first() const { return places_[0]; }

  glm::vec<size, double> read(const PlyRecords& records) const {
    glm::vec<size, double> value;
    for (int i = 0; i < size; ++i) value[i] = records.scalar(places_[i]);
    return value;
  }

 private:
  std::array<std::size_t, size> places_{};
  bool found_ = false;
};

/// PCL's 0xAARRGGBB, written as a whole number or as the float that has those bits.
glm::vec4 unpack_color(double value, const PlyRecords& records) {
  if (std::isnan(value))
    records.fail("its packed colour was lost as NaN; export the file as binary");
  const bool is_whole = value == std::floor(value) && std::abs(value) <= UINT_MAX;
  const auto bits = is_whole ? static_cast<std::uint32_t>(static_cast<std::int64_t>(value))
                             : std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return {bits >> 16 & 255, bits >> 8 & 255, bits & 255, 1};
}

/// Alpha is left out: scanners fill it with 0, 255 or a confidence, and viewers ignore it.
class ColorColumns {
 public:
  explicit ColorColumns(const PlyElement& element)
      : rgb_(element, {{"red", "green", "blue"},
                       {"r", "g", "b"},
                       {"diffuse_red", "diffuse_green", "diffuse_blue"}}),
        splat_(element, {{"f_dc_0", "f_dc_1", "f_dc_2"}}),
        packed_(element, {{"rgb"}, {"rgba"}}) {
    if (rgb_) {
      type_ = element.properties[rgb_.first()].type;
    } else if (packed_) {
      type_ = {PlyType::Kind::unsigned_integer, 1};
    }
  }

  explicit operator bool() const { return rgb_ || splat_ || packed_; }

  glm::vec4 read(const PlyRecords& records) const {
    if (!rgb_ && packed_) return unpack_color(records.scalar(packed_.first()), records);
    if (!rgb_) {
      // The constant spherical harmonic, 1 / (2 sqrt(pi)), as in Kerbl et al. 2023.
      return {glm::clamp(0.5 + 0.28209479177 * splat_.read(records), 0.0, 1.0), 1};
    }
    glm::dvec3 color = rgb_.read(records);
    // Bytes are sometimes declared as char.
    if (type_.size == 1) color += 256.0 * glm::dvec3(glm::lessThan(color, glm::dvec3(0)));
    return {color, 1};
  }

  /// Wider types often hold bytes, so the type alone does not give the range.
  void normalize(std::vector<glm::vec4>& colors) const {
    normalize_colors(colors, type_.kind == PlyType::Kind::real ? 1 : 255);
  }

 private:
  Columns<3> rgb_;
  Columns<3> splat_;
  Columns<1> packed_;
  PlyType type_{PlyType::Kind::real, 4};
};

class FaceReader {
 public:
  FaceReader(Source& source, const PlyElement& element, PlyRecords& records,
             std::size_t vertex_count)
      : source_(source),
        element_(element),
        records_(records),
        vertex_count_(vertex_count),
        uvs_(find_property(element, "texcoord", true)),
        texture_(find_property(element, "texnumber", false)),
        color_(element) {}

  PlyFaces read() && {
    const std::size_t indices = find_indices();
    const bool strips = element_.name == "tristrips";
    for (std::size_t i = 0; i < element_.count; ++i) {
      records_.read(element_, i);
      const std::span<const double> list = records_.list(indices);
      if (strips) {
        add_strips(list);
      } else {
        add_polygon(list);
      }
    }
    color_.normalize(faces_.colors);
    if (skipped_ > 0) {
      source_.repair("skipped lines", fmt::format("{} faces have under three corners", skipped_));
    }
    return std::move(faces_);
  }

 private:
  std::size_t find_indices() const {
    for (const char* name : {"vertex_indices", "vertex_index"}) {
      if (const auto place = find_property(element_, name, true)) return *place;
    }
    source_.fail("the faces have no list named vertex_indices; export the file again");
  }

  void add_corner(double index) {
    if (!(index >= 0 && index < static_cast<double>(vertex_count_)) || index != std::floor(index)) {
      records_.fail(fmt::format("it uses vertex {}, outside 0..{}; re-export the mesh", index,
                                vertex_count_ - 1));
    }
    faces_.corners.push_back(static_cast<unsigned>(index));
  }

  void add_face(std::span<const double> indices) {
    triangles_ += indices.size() - 2;
    source_.limits().triangles.require(triangles_, source_.name());
    for (const double index : indices) add_corner(index);
    faces_.sizes.push_back(static_cast<unsigned>(indices.size()));
    if (color_) faces_.colors.push_back(color_.read(records_));
  }

  void add_polygon(std::span<const double> indices) {
    if (indices.size() < 3) {
      ++skipped_;
      return;
    }
    add_face(indices);
    if (!uvs_ && !texture_) return;
    const bool mapped = !uvs_ || add_uvs(records_.list(*uvs_), indices.size());
    const double number = texture_ ? records_.scalar(*texture_) : 0;
    faces_.textures.push_back(mapped && number >= 0 && number < INT_MAX ? static_cast<int>(number)
                                                                        : -1);
  }

  /// False for a face that has none.
  bool add_uvs(std::span<const double> values, std::size_t corners) {
    if (!values.empty() && values.size() != 2 * corners) {
      records_.fail(fmt::format("{} corners have {} texture coordinates; re-export the mesh",
                                corners, values.size()));
    }
    for (std::size_t i = 0; i < values.size(); i += 2) {
      faces_.uvs.emplace_back(values[i], values[i + 1]);
    }
    faces_.uvs.resize(faces_.corners.size(), glm::vec2(0));
    return !values.empty();
  }

  /// An index of -1 starts a new strip, and every other triangle of a strip is turned over.
  void add_strips(std::span<const double> indices) {
    std::size_t length = 0;
    for (std::size_t i = 0; i < indices.size(); ++i) {
      length = indices[i] == -1 || indices[i] == UINT_MAX ? 0 : length + 1;
      if (length < 3) continue;
      std::array<double, 3> t = {indices[i - 2], indices[i - 1], indices[i]};
      if (length % 2 == 0) std::swap(t[0], t[1]);
      if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0]) add_face(t);
    }
  }

  Source& source_;
  const PlyElement& element_;
  PlyRecords& records_;
  std::size_t vertex_count_;
  std::optional<std::size_t> uvs_;
  std::optional<std::size_t> texture_;
  ColorColumns color_;
  PlyFaces faces_;
  std::size_t triangles_ = 0;
  std::size_t skipped_ = 0;
};

}  // namespace

Mesh read_ply_vertices(Source& source, const PlyElement& element, PlyRecords& records) {
  const Columns<3> position(element, {{"x", "y", "z"}});
  if (!position) source.fail("the vertices have no x, y and z; export them uncompressed");
  const Columns<3> normal(element, {{"nx", "ny", "nz"}, {"normal_x", "normal_y", "normal_z"}});
  const Columns<2> uv(
      element, {{"s", "t"}, {"u", "v"}, {"texture_u", "texture_v"}, {"texture_s", "texture_t"}});
  const ColorColumns color(element);
  const auto radius = find_property(element, "radius", false);
  // A Gaussian splat's, as a logit.
  const auto opacity = find_property(element, "f_dc_0", false) && color
                           ? find_property(element, "opacity", false)
                           : std::nullopt;

  Mesh mesh;
  mesh.positions.reserve(element.count);
  mesh.normals.reserve(normal ? element.count : 0);
  mesh.uvs[0].reserve(uv ? element.count : 0);
  mesh.colors.reserve(color ? element.count : 0);
  mesh.radii.reserve(radius ? element.count : 0);
  for (std::size_t i = 0; i < element.count; ++i) {
    records.read(element, i);
    mesh.positions.push_back(position.read(records));
    if (normal) mesh.normals.emplace_back(normal.read(records));
    if (uv) mesh.uvs[0].emplace_back(uv.read(records));
    if (color) mesh.colors.push_back(color.read(records));
    if (opacity)
      mesh.colors.back().a = static_cast<float>(1 / (1 + std::exp(-records.scalar(*opacity))));
    if (radius) mesh.radii.push_back(static_cast<float>(records.scalar(*radius)));
  }
  color.normalize(mesh.colors);
  return mesh;
}

PlyFaces read_ply_faces(Source& source, const PlyElement& element, PlyRecords& records,
                        std::size_t vertex_count) {
  return FaceReader(source, element, records, vertex_count).read();
}

}  // namespace shadecast
