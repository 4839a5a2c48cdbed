#include "import/obj/obj_statements.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <unordered_map>

#include "import/common/text_reader.h"

namespace shadecast {
namespace {

/// One of the three kinds of index. Faces may come before what they use, so the highest is checked
/// at the end.
struct IndexUse {
  std::string_view noun;
  std::int64_t highest = 0;
  const char* highest_at = nullptr;
};

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

class ObjReader {
 public:
  explicit ObjReader(Source& source)
      : source_(source), text_(source.file().bytes, source.name(), TextReader::Syntax::wavefront) {}

  ObjStatements read() && {
    for (; text_.next_word(); text_.skip_line()) read_statement(text_.word());
    require_declared_faces();
    if (obj_.parts.empty() && skipped_ == 0) use_vertices_as_points();
    require_in_range(positions_, obj_.positions.size());
    check_attribute(uvs_, obj_.uvs.size(), &ObjPart::uvs);
    check_attribute(normals_, obj_.normals.size(), &ObjPart::normals);
    if (skipped_ > 0) source_.repair("skipped lines", fmt::format("{} lines or curves", skipped_));
    return std::move(obj_);
  }

 private:
  void read_statement(std::string_view keyword) {
    if (keyword == "v") {
      read_vertex();
    } else if (keyword == "f" || keyword == "fo") {
      read_face();
    } else if (keyword == "vt") {
      obj_.uvs.push_back({text_.number(), text_.at_line_end() ? 0.0 : text_.number()});
    } else if (keyword == "vn") {
      obj_.normals.push_back({text_.number(), text_.number(), text_.number()});
    } else if (keyword == "p") {
      read_points();
    } else if (keyword == "o" || keyword == "g") {
      // A group does not outlast its object.
      group_ = 0;
      (keyword == "o" ? object_ : group_) =
          names_.try_emplace(text_.rest_of_line(), names_.size() + 1).first->second;
      part_ = nullptr;
    } else if (keyword == "s") {
      const std::string group = text_.at_line_end() ? "off" : lower_case(text_.word());
      is_flat_ = is_one_of(group, {"off", "0", "null"});
    } else if (keyword == "usemtl") {
      use_material(unquoted(text_.rest_of_line()));
    } else if (keyword == "mtllib") {
      obj_.libraries.push_back(text_.rest_of_line());
    } else {
      skip_statement(keyword);
    }
  }

  void read_vertex() {
    obj_.positions.push_back({text_.number(), text_.number(), text_.number()});
    if (text_.at_line_end()) return;
    // A lone fourth number is the weight of a curve's control point.
    const double fourth = text_.number();
    if (text_.at_line_end()) return;
    obj_.colors.resize(obj_.positions.size() - 1, glm::vec4(0));
    obj_.colors.push_back({fourth, text_.number(), text_.number(), 1.0});
  }

  unsigned read_index(IndexUse& use, std::size_t count) {
    const std::int64_t number = text_.integer();
    if (number > use.highest) {
      use.highest = number;
      use.highest_at = text_.position();
    }
    return number > 0 ? static_cast<unsigned>(number - 1) : resolve_unusual(use, number, count);
  }

  /// Apart from `read_index`, which is then small enough to be inlined.
  [[gnu::noinline]] unsigned resolve_unusual(const IndexUse& use, std::int64_t number,
                                             std::size_t count) const {
    // Some exporters write 0 for an attribute that a corner lacks.
    if (number == 0 && &use != &positions_) return ObjCorner::none;
    if (number == 0) text_.fail("face uses vertex 0, but OBJ counts from 1; re-export the mesh");
    if (static_cast<std::size_t>(-number) > count) {
      text_.fail("face uses {} {}, but only {} come before it; re-export the mesh", use.noun,
                 number, count);
    }
    return static_cast<unsigned>(count + number);
  }

  ObjCorner read_corner() {
    const char* start = text_.position();
    ObjCorner corner{read_index(positions_, obj_.positions.size())};
    if (text_.accept('/')) {
      if (!text_.at_word_end() && !text_.remainder().starts_with('/')) {
        corner.uv = read_index(uvs_, obj_.uvs.size());
      }
      if (text_.accept('/') && !text_.at_word_end()) {
        corner.normal = read_index(normals_, obj_.normals.size());
      }
    }
    if (!text_.at_word_end() && !text_.remainder().starts_with('#')) {
      text_.seek(start);
      text_.fail_on(text_.word(), "a corner such as 1, 1/2, 1//3 or 1/2/3");
    }
    return corner;
  }

  void read_face() {
    ObjPart& part = current_part(false);
    const std::size_t first = part.positions.size();
    while (!text_.at_line_end()) part.add(read_corner());
    const std::size_t size = part.positions.size() - first;
    if (text_.remainder().empty() &&
        (size < 3 || lacks_index(part.corner(first + size - 1), part.corner(first)))) {
      text_.fail_on({}, "the rest of a face");
    }
    ++faces_;
    if (size < 3) {
      part.keep_first(first);
      ++skipped_;
      return;
    }
    part.face_sizes.push_back(static_cast<unsigned>(size));
    part.flat_faces.push_back(is_flat_);
    triangles_ += size - 2;
    source_.limits().triangles.require(triangles_, source_.name());
  }

  static bool lacks_index(const ObjCorner& corner, const ObjCorner& model) {
    return (corner.uv == ObjCorner::none && model.uv != ObjCorner::none) ||
           (corner.normal == ObjCorner::none && model.normal != ObjCorner::none);
  }

  void read_points() {
    ObjPart& part = current_part(true);
    while (!text_.at_line_end()) {
      source_.limits().spheres.require(++points_, source_.name());
      part.add({read_corner().position});
    }
  }

  void use_material(std::string_view name) {
    const auto [known, is_new] = material_numbers_.try_emplace(name, obj_.materials.size());
    if (is_new) obj_.materials.emplace_back(name);
    material_ = known->second;
    part_ = nullptr;
  }

  ObjPart& current_part(bool points) {
    if (part_ != nullptr && part_->points == points) return *part_;
    const auto [known, is_new] =
        part_numbers_.try_emplace({object_, group_, material_, points}, obj_.parts.size());
    if (is_new) {
      source_.limits().parts.require(obj_.parts.size() + 1, source_.name());
      obj_.parts.push_back({material_, points});
    }
    part_ = &obj_.parts[known->second];
    return *part_;
  }

  void skip_statement(std::string_view keyword) {
    if (is_one_of(keyword, {"l", "curv", "curv2"})) {
      ++skipped_;
    } else if (keyword == "surf") {
      ++skipped_;
      source_.repair("skipped surfaces", "free-form surfaces; export them as a mesh");
    } else if (is_binary(keyword)) {
      text_.fail_on(keyword, "a statement");
    } else if (!is_one_of(keyword,
                          {"vp",   "mg",       "cstype",   "deg",   "bmat",  "step",   "parm",
                           "trim", "hole",     "scrv",     "sp",    "end",   "con",    "bevel",
                           "lod",  "c_interp", "d_interp", "ctech", "stech", "usemap", "maplib"})) {
      // Enough to show what is wrong, without listing every word of a file that is not OBJ.
      constexpr int max_reported = 5;
      if (unknown_++ < max_reported) source_.repair("unknown statement", excerpt(keyword));
    }
    // The rest may be continued on the next line.
    while (!text_.at_line_end()) text_.word();
  }

  /// OBJ has no counts, but MeshLab writes one in its opening comment, and signs off at the end.
  void require_declared_faces() {
    constexpr std::size_t comment_size = 512;
    constexpr std::string_view label = "# Faces: ";
    const std::string_view file = source_.file().bytes;
    const std::string_view start = file.substr(0, comment_size);
    if (!contains(start, "Meshlab") || !contains(start, label)) return;
    const auto declared =
        to_number(TextReader(start.substr(start.find(label) + label.size()), "").word());
    if (declared.value_or(0) > faces_ && file.rfind("# End of File") == std::string_view::npos) {
      source_.fail("the file announces {} faces but has {}, so it is truncated; fetch it again",
                   declared.value_or(0), faces_);
    }
  }

  void use_vertices_as_points() {
    const std::size_t count = obj_.positions.size();
    if (count == 0) return;
    if (!obj_.uvs.empty()) {
      source_.fail(
          "there are texture coordinates but no faces, so the file is truncated; fetch or "
          "export it again");
    }
    source_.limits().spheres.require(count, source_.name());
    source_.repair("no faces", fmt::format("{} vertices are drawn as points", count));
    std::vector<unsigned>& corners = current_part(true).positions;
    corners.resize(count);
    std::iota(corners.begin(), corners.end(), 0U);
  }

  void require_in_range(const IndexUse& use, std::size_t count) {
    if (static_cast<std::size_t>(use.highest) <= count) return;
    text_.seek(use.highest_at);
    text_.fail("face uses {} {}, outside 1..{}; re-export the mesh", use.noun, use.highest, count);
  }

  /// Tools that strip an attribute often leave its indices behind.
  void check_attribute(const IndexUse& use, std::size_t count,
                       std::vector<unsigned> ObjPart::*indices) {
    if (count > 0 || use.highest == 0) return require_in_range(use, count);
    source_.repair("ignored indices", fmt::format("the file has no {}s", use.noun));
    for (ObjPart& part : obj_.parts) (part.*indices).clear();
  }

  Source& source_;
  TextReader text_;
  ObjStatements obj_;
  IndexUse positions_{"vertex"}, uvs_{"texture coordinate"}, normals_{"normal"};

  std::unordered_map<std::string_view, std::size_t> names_, material_numbers_;
  std::map<std::tuple<std::size_t, std::size_t, std::size_t, bool>, std::size_t> part_numbers_;
  std::size_t object_ = 0, group_ = 0, material_ = 0;
  /// Blender draws faces flat until a smoothing group starts. Scans name none, and are smooth.
  bool is_flat_ = source_.options().as_blender;
  ObjPart* part_ = nullptr;  ///< Null once any of those three has changed.

  std::size_t faces_ = 0, triangles_ = 0, points_ = 0, skipped_ = 0, unknown_ = 0;
};

}  // namespace

ObjStatements read_obj_statements(Source& source) { return ObjReader(source).read(); }

}  // namespace shadecast
