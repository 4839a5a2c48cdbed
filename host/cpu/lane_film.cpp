#include "cpu/lane_film.h"

#include "cpu/lanes.h"
#include "kernel/film/accumulate.h"

namespace shadecast {
namespace {

template <Features features>
void develop_with(ImageSettings image, std::span<const glm::vec4> sums, Rgba8* pixels) {
  with_constant(image.linear, [&](auto linear) {
    image.linear = linear;
    const std::size_t count = sums.size();
    const auto develop = [&](std::size_t i) {
      FilmPixel<features> film(image, true);
      film.add(sums[i]);
      pixels[i] = film.develop();
    };
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) develop(i);
  });
}

/// Filmic is the pipelines' tone map, and so the one that is worth lanes. The sums then need no
/// more than `develop_with<0>`.
void apply_filmic(ImageSettings image, std::span<glm::vec4> sums) {
  image.tone_map = ToneMap::filmic;
  image.linear = true;
  const auto samples = static_cast<float>(image.samples);
  for (std::size_t first = 0; first < sums.size(); first += batch_size) {
    const int count = std::min<std::size_t>(batch_size, sums.size() - first);
    Lanes<glm::vec4> lanes{};
    for (int i = 0; i < count; ++i) lanes.set(i, sums[first + i]);
    for_each_lane(count, [&](int i) {
      lanes.set(i, samples * developed_in_line(lanes.get(i) * (1.0f / samples), image));
    });
    for (int i = 0; i < count; ++i) sums[first + i] = lanes.get(i);
  }
}

}  // namespace

IN_LANES void develop_all(const ImageSettings& image, std::span<glm::vec4> sums, Rgba8* pixels) {
  const bool is_filmic = image.tone_map == ToneMap::filmic && image.linear;
  if (is_filmic) apply_filmic(image, sums);
  image.is_developed() && !is_filmic ? develop_with<feature::tone_map>(image, sums, pixels)
                                     : develop_with<0>(image, sums, pixels);
}

}  // namespace shadecast
