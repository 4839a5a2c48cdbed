#include <charconv>
#include <glm/gtc/quaternion.hpp>
#include <map>

#include "io/error.h"
#include "session/views/conventions.h"
#include "session/views/read_cameras.h"

namespace shadecast {
namespace {

constexpr std::string_view blanks = " \t\r";

/// The words of a text file, line by line.
class Rows {
 public:
  explicit Rows(Path path) : path_(std::move(path)), file_(read_file(path_)), rest_(file_.bytes) {
    if (rest_.starts_with("\xef\xbb\xbf")) rest_.remove_prefix(3);
    if (rest_.starts_with("\xff\xfe") || rest_.starts_with("\xfe\xff")) {
      fail("the file is UTF-16; save it as UTF-8");
    }
  }

  /// Moves to the next line, whatever it holds.
  bool next_line() {
    if (rest_.empty()) return false;
    line_ = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
    ++number_;
    return true;
  }

  /// Passes over blank lines and comments.
  bool next_record() {
    while (next_line()) {
      if (!rest_of_line().empty() && line_[0] != '#') return true;
    }
    return false;
  }

  std::string_view rest_of_line() {
    line_.remove_prefix(std::min(line_.find_first_not_of(blanks), line_.size()));
    return line_ = line_.substr(0, line_.find_last_not_of(blanks) + 1);
  }

  std::string_view word() {
    if (rest_of_line().empty()) fail("the line ends too soon");
    const std::string_view word = line_.substr(0, line_.find_first_of(blanks));
    line_.remove_prefix(word.size());
    return word;
  }

  double number() {
    const std::string_view text = word();
    double value = 0.0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc() && end == text.data() + text.size() && std::isfinite(value))
      return value;
    fail(fmt::format("\"{:.40}\" is not a finite number{}", text,
                     text.find(',') == text.npos ? "" : "; write a decimal point, not a comma"));
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw Error("{}:{}: {}", path_.string(), std::max(number_, 1), problem);
  }

 private:
  Path path_;
  Blob file_;
  std::string_view rest_, line_;
  int number_ = 0;
};

std::map<double, GivenLens> read_lenses(const Path& path) {
  std::map<double, GivenLens> lenses;
  for (Rows rows(path); rows.next_record();) {
    const double id = rows.number();
    const std::string_view model = rows.word();
    const bool two_lengths = model == "PINHOLE" || model == "OPENCV" || model == "FULL_OPENCV";
    if (!two_lengths && model != "SIMPLE_PINHOLE" && model != "SIMPLE_RADIAL" &&
        model != "RADIAL") {
      rows.fail(
          fmt::format("a {:.40} camera cannot be rendered; run colmap image_undistorter", model));
    }
    const glm::dvec2 size{rows.number(), rows.number()};
    glm::dvec2 focal_length(rows.number());
    if (two_lengths) focal_length.y = rows.number();
    if (std::min({size.x, size.y, focal_length.x, focal_length.y}) <= 0.0) {
      rows.fail("the size and the focal length must be above 0");
    }
    lenses[id] = {.size = size,
                  .focal_length = focal_length,
                  .principal_point = glm::dvec2{rows.number(), rows.number()}};
    while (!rows.rest_of_line().empty()) {
      if (rows.number() != 0.0)
        rows.fail("distortion cannot be rendered; run colmap image_undistorter");
    }
  }
  return lenses;
}

Path model_folder(const Path& path) {
  Path folder = is_directory(path) ? path : path.parent_path();
  if (is_directory(path) && is_directory(path / "sparse/0")) folder /= "sparse/0";
  if (exists(folder / "images.txt")) return folder;
  throw Error(
      "{}: there is no COLMAP text model here; name a camera .json file, or make "
      "images.txt with colmap model_converter --output_type TXT",
      path.string());
}

}  // namespace

std::vector<GivenCamera> read_colmap(const Path& path) {
  const Path folder = model_folder(path);
  const std::map<double, GivenLens> lenses = read_lenses(folder / "cameras.txt");
  std::multimap<std::pair<std::size_t, std::string>, GivenCamera> by_name;
  for (Rows rows(folder / "images.txt"); rows.next_record();) {
    rows.number();
    const glm::dquat q{rows.number(), rows.number(), rows.number(), rows.number()};
    if (std::abs(glm::length(q) - 1.0) > 1e-3) rows.fail("the quaternion's length is not 1");
    const glm::dvec3 t{rows.number(), rows.number(), rows.number()};
    const auto lens = lenses.find(rows.number());
    if (lens == lenses.end()) rows.fail("cameras.txt has no camera with this number");
    const glm::dmat3 to_world = glm::transpose(glm::mat3_cast(glm::normalize(q)));
    const std::string_view name = rows.rest_of_line();
    // A name that is only a number goes by its length first, so 999.png comes before 1000.png.
    const std::size_t digits = name.find_first_not_of("0123456789");
    by_name.emplace(std::pair(digits > 0 && digits == name.rfind('.') ? digits : SIZE_MAX, name),
                    GivenCamera{-(to_world * t), flip_y_and_z(to_world), lens->second});

    // Passing over this line unseen would lose every second image of a file that lacks it.
    if (!rows.next_line()) break;
    std::size_t words = 0;
    for (; !rows.rest_of_line().empty(); ++words) rows.word();
    if (words % 3 != 0) rows.fail("expected 2D points; put an empty line after each image");
  }
  std::vector<GivenCamera> cameras;
  cameras.reserve(by_name.size());
  for (const auto& entry : by_name) cameras.push_back(entry.second);
  return cameras;
}

}  // namespace shadecast
