#include "scene/look/panorama.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace shadecast {
namespace {

/// Each texel is the mean of the source over its area, so a small sun keeps its energy.
HdrImage resized(const HdrImage& source, int width, int height) {
  HdrImage image(width, height);
  const glm::dvec2 step(static_cast<double>(source.width) / width,
                        static_cast<double>(source.height) / height);
  const auto overlap = [](int texel, double low, double high) {
    return std::min(texel + 1.0, high) - std::max<double>(texel, low);
  };
  tbb::parallel_for(0, height, [&](int y) {
    for (int x = 0; x < width; ++x) {
      const glm::dvec2 low = glm::dvec2(x, y) * step, high = low + step;
      glm::dvec3 sum(0.0);
      for (int row = low.y; row < std::min<double>(high.y, source.height); ++row) {
        for (int column = low.x; column < std::min<double>(high.x, source.width); ++column) {
          sum += glm::dvec3(source.at(column, row)) * overlap(column, low.x, high.x) *
                 overlap(row, low.y, high.y);
        }
      }
      image.at(x, y) = sum / (step.x * step.y);
    }
  });
  return image;
}

/// The lobe between two texels depends only on their rows and the columns between them.
HdrImage blurred(const HdrImage& source, double roughness) {
  const int width = source.width, height = source.height;
  const double alpha_squared = std::pow(roughness, 4.0);
  const auto polar = [&](int row) { return (row + 0.5) / height * pi; };
  HdrImage image(width, height);
  tbb::parallel_for(0, height, [&](int y) {
    std::vector<glm::dvec3> sums(width, glm::dvec3(0.0));
    double total = 0.0;
    for (int row = 0; row < height; ++row) {
      const double level = std::cos(polar(y)) * std::cos(polar(row));
      const double around = std::sin(polar(y)) * std::sin(polar(row));
      for (int shift = 0; shift < width; ++shift) {
        const double cosine = level + around * std::cos(2.0 * pi * shift / width);
        if (cosine <= 0.0) continue;
        const double d = 1.0 + (alpha_squared - 1.0) * (1.0 + cosine) / 2.0;
        const double weight = cosine * std::sin(polar(row)) / (d * d);
        total += weight;
        for (int x = 0; x < width; ++x) {
          const int column = x + shift < width ? x + shift : x + shift - width;
          sums[x] += weight * glm::dvec3(source.at(column, row));
        }
      }
    }
    for (int x = 0; x < width; ++x) image.at(x, y) = sums[x] / total;
  });
  return image;
}

}  // namespace

PanoramaImage blur_panorama(const HdrImage& image) {
  PanoramaImage panorama;
  const auto add = [&](const HdrImage& level) {
    panorama.levels.push_back({panorama.texels.size(), level.width, level.height});
    panorama.texels.insert(panorama.texels.end(), level.pixels.begin(), level.pixels.end());
  };
  // A mirror ball that fills a default image resolves about 1024 texels around.
  const HdrImage sharp = resized(image, std::min(image.width, 1024), std::min(image.height, 512));
  add(sharp);
  constexpr int widths[] = {128, 128, 64, 64, 64};
  for (const int width : widths) {
    const double roughness = static_cast<double>(panorama.levels.size()) / std::size(widths);
    add(blurred(resized(sharp, width, width / 2), roughness));
  }
  return panorama;
}

}  // namespace shadecast
