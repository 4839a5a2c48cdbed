#include "batch/pictures/thumbnail.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "image/decode.h"
#include "io/error.h"
#include "kernel/material/color.h"

namespace shadecast {

Image thumbnail(const Image& image, int side) {
  const std::int64_t longest = std::max({image.width, image.height, side});
  const auto shrunk = [&](std::int64_t length) {
    return static_cast<int>(std::max<std::int64_t>(length * side / longest, 1));
  };
  Image small(shrunk(image.width), shrunk(image.height));
  const auto column = [&](std::int64_t x) {
    return static_cast<int>(x * image.width / small.width);
  };
  const auto row = [&](std::int64_t y) {
    return static_cast<int>(y * image.height / small.height);
  };
  const glm::dvec3 behind(backdrop.r, backdrop.g, backdrop.b);
  for (int y = 0; y < small.height; ++y) {
    const int top = row(y), bottom = row(y + 1);
    for (int x = 0; x < small.width; ++x) {
      const int left = column(x), right = column(x + 1);
      glm::dvec3 sum(0.0);
      for (int v = top; v < bottom; ++v) {
        for (int u = left; u < right; ++u) {
          const Rgba8 pixel = image.at(u, v);
          sum += (glm::dvec3(pixel.r, pixel.g, pixel.b) - behind) * static_cast<double>(pixel.a);
        }
      }
      const glm::vec<3, std::uint8_t> mean =
          glm::round(behind + sum / (255.0 * (bottom - top) * (right - left)));
      small.at(x, y) = {mean.r, mean.g, mean.b, 255};
    }
  }
  return small;
}

Image decode_picture(std::string_view bytes, std::string_view name) {
  const std::uint64_t most = Limits().image_pixels.ceiling;
  if (!name.ends_with(".npy")) return decode_image(bytes, name, {"image-pixels", most, most});
  int sides[2] = {0, 0};
  const std::string_view head = bytes.substr(0, bytes.find('\n') + 1);
  const char *at = head.data() + std::min(head.find('(') + 1, head.size()),
             *end = head.data() + head.size();
  for (int& side : sides) at = std::min(std::from_chars(at, end, side).ptr + 2, end);
  bytes.remove_prefix(head.size());
  if (sides[0] <= 0 || sides[1] <= 0 ||
      1.0 * sides[0] * sides[1] * sizeof(glm::vec4) != bytes.size())
    throw Error("{}: the array is damaged", name);
  Image image(sides[1], sides[0]);
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    glm::vec4 color;
    std::memcpy(&color, &bytes[i * sizeof color], sizeof color);
    image.pixels[i] = to_bytes(color, true);
  }
  return image;
}

void add_outline(Image& image) {
  constexpr float grey = 128.0f, opacity = 0.85f;
  const int reach = 1 + std::max(image.width, image.height) / 600;
  const Image plain = image;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      Rgba8& pixel = image.at(x, y);
      if (pixel.a == 255) continue;
      // The outline is the coverage, widened. It stays out of what is evenly see-through.
      int most = 0, least = 255;
      for (int v = std::max(y - reach, 0); v <= std::min(y + reach, image.height - 1); ++v) {
        for (int u = std::max(x - reach, 0); u <= std::min(x + reach, image.width - 1); ++u) {
          most = std::max<int>(most, plain.at(u, v).a);
          least = std::min<int>(least, plain.at(u, v).a);
        }
      }
      if (most == least) continue;
      const float own = pixel.a / 255.0f, behind = (1.0f - own) * opacity * (most - least) / 255.0f;
      const glm::vec3 color =
          (own * glm::vec3(pixel.r, pixel.g, pixel.b) + behind * grey) / (own + behind);
      pixel = to_bytes({color / 255.0f, own + behind}, false);
    }
  }
}

double coverage_of(const Image& image) {
  const auto first = std::bit_cast<std::uint32_t>(image.pixels.front());
  std::size_t alpha = 0, others = 0;
  for (const Rgba8 pixel : image.pixels) {
    alpha += pixel.a;
    others += std::bit_cast<std::uint32_t>(pixel) != first ? 1 : 0;
  }
  const auto count = static_cast<double>(image.pixels.size());
  const bool has_clear_background = std::ranges::count(image.pixels, 0, &Rgba8::a) > 0;
  return has_clear_background ? alpha / (255.0 * count) : others / count;
}

bool is_blank(const Image& image) {
  const auto first = std::bit_cast<std::uint32_t>(image.pixels.front());
  const std::size_t others = std::count_if(image.pixels.begin(), image.pixels.end(), [&](Rgba8 c) {
    return std::bit_cast<std::uint32_t>(c) != first;
  });
  return others <= image.pixels.size() / 10'000;
}

}  // namespace shadecast
