#include <array>
#include <cmath>
#include <sstream>
#include <string>

#include "image/decode.h"
#include "image/exr.h"
#include "io/error.h"

namespace shadecast {
namespace {

/// Radiance pictures (G. Ward, "Real Pixels", Graphics Gems II). stb_image is of no use here, since
/// it can loop for ever on a truncated one.
class RadianceReader {
 public:
  RadianceReader(std::string_view bytes, std::string_view name) : rest_(bytes), name_(name) {}

  HdrImage read(const Limit& pixels) {
    for (std::string_view line = take_line(); !line.empty(); line = take_line()) {
      if (line.starts_with("FORMAT=") && !line.starts_with("FORMAT=32-bit_rle_rgbe")) {
        fail("is not RGBE, the only supported format");
      }
    }
    std::istringstream size{std::string(take_line())};
    std::string rows, columns;
    int width = 0, height = 0;
    if (!(size >> rows >> height >> columns >> width) || width <= 0 || height <= 0 ||
        (rows != "-Y" && rows != "+Y") || columns != "+X") {
      fail("must give its size as -Y rows +X columns");
    }
    const double area = static_cast<double>(width) * height;
    pixels.require(area, name_);
    // A run of 127 pixels takes two bytes for each of four components.
    if (area / 127 * 8 > static_cast<double>(rest_.size())) fail("is truncated");

    HdrImage image(width, height);
    std::vector<Rgbe> row(width);
    for (int y = 0; y < height; ++y) {
      read_row(row);
      for (int x = 0; x < width; ++x) {
        const auto [r, g, b, exponent] = row[x];
        const float scale = exponent == 0 ? 0.0f : std::ldexp(1.0f, exponent - (128 + 8));
        image.at(x, rows == "-Y" ? y : height - 1 - y) = glm::vec3(r, g, b) * scale;
      }
    }
    return image;
  }

 private:
  using Rgbe = std::array<std::uint8_t, 4>;

  [[noreturn]] void fail(std::string_view cause) const {
    throw Error("{}: the HDR image {}", name_, cause);
  }

  std::uint8_t take_byte() {
    if (rest_.empty()) fail("is truncated");
    const char byte = rest_.front();
    rest_.remove_prefix(1);
    return byte;
  }

  std::string_view take_line() {
    const std::size_t end = rest_.find('\n');
    if (end == std::string_view::npos) fail("is truncated");
    const std::string_view line = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return line;
  }

  void read_row(std::vector<Rgbe>& row) {
    const std::size_t width = row.size();
    const std::string runs_follow{2, 2, static_cast<char>(width >> 8), static_cast<char>(width)};
    if (width < 8 || width > 0x7FFF || !rest_.starts_with(runs_follow)) {
      for (Rgbe& pixel : row) pixel = {take_byte(), take_byte(), take_byte(), take_byte()};
      return;
    }
    rest_.remove_prefix(runs_follow.size());
    for (int component = 0; component < 4; ++component) {
      for (std::size_t x = 0; x < width;) {
        const std::size_t code = take_byte();
        const bool repeats = code > 128;
        const std::size_t end = x + (repeats ? code - 128 : code);
        if (end > width) fail("is damaged: a run passes the end of its row");
        const std::uint8_t repeated = repeats ? take_byte() : 0;
        for (; x < end; ++x) row[x][component] = repeats ? repeated : take_byte();
      }
    }
  }

  std::string_view rest_;
  std::string_view name_;
};

}  // namespace

HdrImage decode_hdr_image(std::string_view bytes, std::string_view name, const Limit& pixels) {
  if (bytes.starts_with("#?")) return RadianceReader(bytes, name).read(pixels);
  if (bytes.starts_with("v/1\x01")) return decode_exr(bytes, name, pixels);
  throw Error("{}: this is not a Radiance HDR or OpenEXR image", name);
}

}  // namespace shadecast
