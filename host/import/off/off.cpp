#include "import/off/off.h"

#include <algorithm>

#include "asset/vertices.h"
#include "import/common/color_range.h"
#include "import/common/text_reader.h"
#include "import/common/triangulator.h"

namespace shadecast {
namespace {

class OffReader {
 public:
  explicit OffReader(Source& source)
      : source_(source), text_(source.file().bytes, source.name(), TextReader::Syntax::wavefront) {}

  void run() && {
    read_header();
    for (std::size_t i = 0; i < vertices_; ++i) read_vertex();
    Triangulator triangulator(source_);
    for (std::size_t i = 0; i < faces_; ++i) read_face(triangulator);
    if (text_.next_word()) source_.repair("skipped data", "there is text after the last face");
    if (!triangle_colors_.empty()) color_by_face();
    normalize_colors(mesh_.colors);
    mesh_.points = faces_ == 0 || lone_corners_ == faces_;
    if (skipped_ && !mesh_.points)
      source_.repair("skipped lines", "faces of fewer than three corners");
    source_.add_part(std::move(mesh_));
  }

 private:
  void start_record(std::string_view what) {
    if (!text_.next_word()) text_.fail_on({}, what);
  }

  std::size_t read_count(std::string_view what) {
    const std::string_view word = text_.word();
    const std::optional<std::size_t> count = to_count(word);
    if (!count) text_.fail_on(word, what);
    return *count;
  }

  void read_header() {
    start_record("the header");
    if (!is_digit(text_.remainder().front())) {
      const char* start = text_.position();
      std::string word(text_.word());
      for (char& c : word) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
      const std::size_t at = word.find("OFF");
      std::string_view prefix = std::string_view(word).substr(0, at);
      for (const auto& [letters, has] :
           {std::pair{"ST", &has_uvs_}, {"C", &has_colors_}, {"N", &has_normals_}}) {
        *has = prefix.starts_with(letters);
        if (*has) prefix.remove_prefix(std::string_view(letters).size());
      }
      if (at == word.npos || !prefix.empty()) text_.fail_on(word, "OFF, COFF, NOFF or STOFF");
      // ModelNet has "OFF490 518 0".
      text_.seek(start + at + 3);
      start_record("the counts");
    }
    vertices_ = read_count("the number of vertices");
    faces_ = read_count("the number of faces");
    constexpr double shortest_record = sizeof("1 0") - 1;
    if (shortest_record * vertices_ + shortest_record * faces_ > text_.remainder().size()) {
      text_.fail("{} vertices and {} faces cannot fit in the file, so it is truncated or damaged",
                 vertices_, faces_);
    }
    source_.limits().triangles.require(faces_ == 0 ? 0 : std::max(faces_, vertices_ / 3),
                                       source_.name());
    if (faces_ == 0) source_.limits().spheres.require(vertices_, source_.name());
    text_.skip_line();
  }

  /// Those that are left on the line, as far as any record has a use for them.
  void read_numbers() {
    constexpr std::size_t max_numbers = 6;
    numbers_.clear();
    while (!text_.at_line_end()) {
      const auto number = static_cast<float>(text_.number());
      if (numbers_.size() < max_numbers) numbers_.push_back(number);
    }
  }

  /// A position, a normal, a colour of three or four numbers, and texture coordinates.
  void read_vertex() {
    start_record("a vertex");
    mesh_.positions.push_back({text_.number(), text_.number(), text_.number()});
    if (has_normals_)
      mesh_.normals.emplace_back(glm::dvec3{text_.number(), text_.number(), text_.number()});
    read_numbers();
    const std::size_t count = numbers_.size();
    if (count < (has_colors_ ? 3U : 0U) + (has_uvs_ ? 2U : 0U)) text_.fail_on({}, "a number");
    if (count >= 3 && !has_colors_ && !has_uvs_)
      source_.repair("skipped data", "numbers after a vertex; colours need COFF");
    if (has_colors_) mesh_.colors.emplace_back(numbers_[0], numbers_[1], numbers_[2], 1);
    if (has_uvs_) mesh_.uvs[0].emplace_back(numbers_[count - 2], numbers_[count - 1]);
  }

  void read_face(Triangulator& triangulator) {
    start_record("a face");
    const std::size_t count = read_count("a number of corners");
    source_.limits().triangles.require(1.0 * mesh_.triangles.size() + count - 2, source_.name());
    corners_.clear();
    while (corners_.size() < count) {
      text_.next_word();  // Some writers wrap a long face.
      const std::size_t vertex = read_count("a vertex number");
      if (vertex >= vertices_) {
        text_.fail("face uses vertex {}, but there are only {}; re-export the mesh", vertex,
                   vertices_);
      }
      corners_.push_back(vertex);
    }
    const std::size_t first = mesh_.triangles.size();
    if (count >= 3) triangulator.add(corners_, mesh_);
    skipped_ |= count < 3;
    if (count == 1)
      source_.limits().spheres.require(std::max(++lone_corners_, vertices_), source_.name());
    read_numbers();
    if (numbers_.size() >= 3) {
      triangle_colors_.resize(first, uncolored);
      triangle_colors_.resize(mesh_.triangles.size(), {numbers_[0], numbers_[1], numbers_[2], 1});
    } else if (!numbers_.empty()) {
      source_.repair("ignored colours", "faces index a colour map");
    }
  }

  /// A colour must not bleed across a shared vertex.
  void color_by_face() {
    triangle_colors_.resize(mesh_.triangles.size(), uncolored);
    normalize_colors(triangle_colors_);
    mesh_.colors.clear();
    separate_corners(mesh_);
    const glm::vec4 geomviews_grey(glm::vec3(170 / 255.0f), 1);
    for (const glm::vec4& color : triangle_colors_) {
      mesh_.colors.insert(mesh_.colors.end(), 3, color.a > 0 ? color : geomviews_grey);
    }
  }

  static constexpr glm::vec4 uncolored{0, 0, 0, 0};

  Source& source_;
  TextReader text_;
  Mesh mesh_;
  std::vector<glm::vec4> triangle_colors_;
  std::vector<float> numbers_;
  std::vector<unsigned> corners_;
  std::size_t vertices_ = 0, faces_ = 0, lone_corners_ = 0;
  bool has_uvs_ = false, has_colors_ = false, has_normals_ = false, skipped_ = false;
};

}  // namespace

void import_off(Source& source) { OffReader(source).run(); }

}  // namespace shadecast
