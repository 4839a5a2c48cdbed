#include "scene/look/panorama.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "scene/look/suns.h"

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
  // With this the weights add up to less than 1, so no sum can overflow.
  const double scale = alpha_squared * alpha_squared / (width * height);
  const auto polar = [&](int row) { return (row + 0.5) / height * pi; };
  HdrImage image(width, height);
  tbb::parallel_for(0, height, [&](int y) {
    std::vector<glm::vec3> sums(width, glm::vec3(0.0f)), twice(2 * width);
    double total = 0.0;
    for (int row = 0; row < height; ++row) {
      const double level = std::cos(polar(y)) * std::cos(polar(row));
      const double around = std::sin(polar(y)) * std::sin(polar(row));
      for (int x = 0; x < width; ++x) twice[x] = twice[x + width] = source.at(x, row);
      for (int shift = 0; 2 * shift <= width; ++shift) {
        const double cosine = level + around * std::cos(2.0 * pi * shift / width);
        if (cosine <= 0.0) continue;
        const double d = 1.0 + (alpha_squared - 1.0) * (1.0 + cosine) / 2.0;
        const double weight = scale * cosine * std::sin(polar(row)) / (d * d);
        // It is the same to the left and to the right, unless those are one texel.
        const auto each = static_cast<float>(2 * shift % width == 0 ? weight / 2.0 : weight);
        total += 2.0 * each;
        const glm::vec3 *right = &twice[shift], *left = &twice[width - shift];
        for (int x = 0; x < width; ++x) sums[x] += each * (left[x] + right[x]);
      }
    }
    for (int x = 0; x < width; ++x) image.at(x, y) = sums[x] / static_cast<float>(total);
  });
  return image;
}

/// As `EnvironmentView::cdf`. Light is filtered between texels, so each counts as the brightest
/// around it.
Vector<float> build_cdf(const HdrImage& image) {
  const int width = image.width, height = image.height;
  Vector<float> cdf(image.pixels.size() + height);
  const auto store = [&](const std::vector<double>& running, std::size_t first) {
    for (std::size_t i = 0; i < running.size(); ++i) {
      cdf[first + i] = running.back() > 0.0 ? running[i] / running.back() : 1.0;
    }
  };
  std::vector<double> of_rows(height), of_columns(width);
  double total = 0.0;
  for (int y = 0; y < height; ++y) {
    double sum = 0.0;
    for (int x = 0; x < width; ++x) {
      float brightest = 0.0f;
      for (int i = 0; i < 9; ++i) {
        const glm::vec3 near =
            image.at((x + i % 3 + width - 1) % width, std::clamp(y + i / 3 - 1, 0, height - 1));
        brightest = std::max(brightest, largest(near));
      }
      of_columns[x] = sum += brightest;
    }
    store(of_columns, static_cast<std::size_t>(y) * width);
    of_rows[y] = total += sum * std::sin((y + 0.5) / height * pi);
  }
  store(of_rows, image.pixels.size());
  return total > 0.0 ? cdf : Vector<float>();
}

}  // namespace

PanoramaImage prepare_panorama(const HdrImage& image, Integrator integrator, bool is_visible) {
  PanoramaImage panorama;
  const auto add = [&](const HdrImage& level) {
    if (integrator != Integrator::direct && std::ssize(panorama.levels) == panorama.sampled_level) {
      panorama.cdf = build_cdf(level);
    }
    panorama.levels.push_back({panorama.texels.size(), level.width, level.height});
    panorama.texels.insert(panorama.texels.end(), level.pixels.begin(), level.pixels.end());
  };
  // A mirror ball that fills a default image resolves about 1024 texels around.
  HdrImage sharp = resized(image, std::min(image.width, 1024), std::min(image.height, 512));
  if (integrator == Integrator::baked) panorama.suns = take_suns(sharp);
  panorama.sampled_level = integrator == Integrator::baked ? 2 : 0;
  add(sharp);
  // At this size the texels' own blur is that of the roughness 0.1.
  add(resized(sharp, 256, 128));
  for (int fifths = 1; fifths <= 5; ++fifths) {
    const int width = fifths < 3 ? 128 : 64;
    add(blurred(resized(sharp, width, width / 2), 0.2 * fifths));
  }
  // At this size a default view of 512 pixels has about two texels across each.
  if (is_visible) add(resized(image, std::min(image.width, 8192), std::min(image.height, 4096)));
  return panorama;
}

}  // namespace shadecast
