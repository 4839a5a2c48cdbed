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

}  // namespace

IN_LANES void develop_all(const ImageSettings& image, std::span<const glm::vec4> sums,
                          Rgba8* pixels) {
  image.is_developed() ? develop_with<feature::tone_map>(image, sums, pixels)
                       : develop_with<0>(image, sums, pixels);
}

}  // namespace shadecast
