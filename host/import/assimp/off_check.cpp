#include "import/assimp/off_check.h"

#include <algorithm>

#include "import/common/color_range.h"
#include "import/common/text_reader.h"

namespace shadecast {
namespace {

class OffChecker {
 public:
  explicit OffChecker(Source& source)
      : source_(source), text_(source.file().bytes, source.name(), TextReader::Syntax::wavefront) {}

  CheckedOff run() && {
    read_header();
    for (std::size_t i = 0; i < vertices_; ++i) read_vertex();
    for (std::size_t i = 0; i < faces_; ++i) read_face(i);
    if (text_.next_word()) source_.repair("skipped data", "there is text after the last face");
    normalize_colors(checked_.face_colors);
    return std::move(checked_);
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
    std::string_view keyword = "OFF";
    if (!is_digit(text_.remainder().front())) {
      const std::string_view word = text_.word();
      const std::size_t at = word.find("OFF");
      std::string_view prefix = word.substr(0, at);
      // Numbers for texture coordinates, a colour and a normal.
      for (const auto& [letters, numbers] : {std::pair{"ST", 2}, {"C", 3}, {"N", 3}}) {
        if (!prefix.starts_with(letters)) continue;
        prefix.remove_prefix(std::string_view(letters).size());
        vertex_numbers_ += numbers;
      }
      if (at == word.npos || !prefix.empty()) text_.fail_on(word, "OFF, COFF, NOFF or STOFF");
      keyword = word.substr(0, at + 3);
      // ModelNet has "OFF490 518 0".
      text_.seek(keyword.data() + keyword.size());
      start_record("the counts");
    }
    vertices_ = read_count("the number of vertices");
    faces_ = read_count("the number of faces");
    if (faces_ == 0) text_.fail("there is nothing to draw: no faces; save points as PLY or XYZ");
    constexpr double shortest_record = sizeof("0 0 0") - 1;
    if (shortest_record * vertices_ + shortest_record * faces_ > text_.remainder().size()) {
      text_.fail("{} vertices and {} faces cannot fit in the file, so it is truncated or damaged",
                 vertices_, faces_);
    }
    source_.limits().triangles.require(faces_, source_.name());
    text_.skip_line();
    checked_.text = fmt::format("{}\n{} {} 0\n", keyword, vertices_, faces_);
  }

  void read_vertex() {
    start_record("a vertex");
    for (int i = 0; i < vertex_numbers_ || !text_.at_line_end(); ++i) {
      checked_.text += fmt::format("{}{}", i == 0 ? "" : " ", text_.number());
    }
    checked_.text += '\n';
  }

  void read_face(std::size_t face) {
    start_record("a face");
    const std::size_t corners = read_count("a number of corners");
    constexpr std::size_t most_corners = 9;
    if (corners == 0 || corners > most_corners) {
      text_.fail("this face has {} corners, and assimp reads 1 to {}; triangulate the mesh",
                 corners, most_corners);
    }
    checked_.text += std::to_string(corners);
    for (std::size_t i = 0; i < corners; ++i) {
      const std::size_t vertex = read_count("a vertex number");
      if (vertex >= vertices_) {
        text_.fail("face uses vertex {}, but there are only {}; re-export the mesh", vertex,
                   vertices_);
      }
      checked_.text += fmt::format(" {}", vertex);
    }
    checked_.text += '\n';
    read_face_color(face);
  }

  void read_face_color(std::size_t face) {
    glm::vec4 color{1};
    int numbers = 0;
    for (; !text_.at_line_end(); ++numbers) {
      const auto number = static_cast<float>(text_.number());
      if (numbers < 3) color[numbers] = number;
    }
    if (numbers >= 3) {
      // Geomview's grey for faces without a colour, in whichever range the first colour has.
      const bool is_bytes = std::max({color.r, color.g, color.b}) > 1;
      checked_.face_colors.resize(faces_, {glm::vec3(is_bytes ? 170 : 170 / 255.0f), 1});
      checked_.face_colors[face] = color;
    } else if (numbers > 0) {
      source_.repair("ignored colours", "faces index a colour map");
    }
  }

  Source& source_;
  TextReader text_;
  CheckedOff checked_;
  std::size_t vertices_ = 0;
  std::size_t faces_ = 0;
  int vertex_numbers_ = 3;
};

}  // namespace

CheckedOff check_off(Source& source) { return OffChecker(source).run(); }

}  // namespace shadecast
