#include "scene/look/suns.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

namespace shadecast {
namespace {

constexpr int max_suns = 5;
/// A sun reaches this far from its brightest texel, at least and at most.
constexpr double narrowest_sun_degrees = 2.0, widest_sun_degrees = 12.0;
constexpr double sky_ceiling = 8.0;  ///< What stays of a sun, in means of the panorama.
/// Of all light. A weaker spot leaves no copies of itself in a glossy lobe's few lookups.
constexpr double min_share = 0.005;

/// Calls `visit(texel, direction, solid_angle)`, with the axes of `panorama_at`.
template <class Visit>
void for_each_texel(HdrImage& image, Visit visit) {
  std::vector<glm::dvec2> around(image.width);
  for (int x = 0; x < image.width; ++x) around[x] = around_circle((x + 0.5f) / image.width - 0.5f);
  for (int y = 0; y < image.height; ++y) {
    const glm::dvec2 polar = around_circle(0.5f * (y + 0.5f) / image.height);
    const double solid_angle = 2.0 * pi * pi * polar.y / image.pixels.size();
    for (int x = 0; x < image.width; ++x) {
      visit(image.at(x, y), glm::dvec3(polar.y * around[x].y, polar.x, -polar.y * around[x].x),
            solid_angle);
    }
  }
}

/// The cosine of the cone about `peak` that a sun fills: twice as wide as the one with two thirds
/// of the light over the `ceiling`. That parts a sun from its faint halo, which would blur its
/// shadows.
double sun_cone(HdrImage& panorama, glm::dvec3 peak, double ceiling) {
  constexpr int steps = 48;
  constexpr double step = glm::radians(widest_sun_degrees) / steps;
  const double widest = std::cos(steps * step);
  std::array<double, steps + 1> within{};
  for_each_texel(panorama, [&](glm::vec3 texel, glm::dvec3 direction, double solid_angle) {
    const double cosine = std::min(glm::dot(direction, peak), 1.0);
    if (largest(texel) > ceiling && cosine > widest)
      within[static_cast<int>(std::acos(cosine) / step)] +=
          (largest(texel) - ceiling) * solid_angle;
  });
  std::partial_sum(within.begin(), within.end(), within.begin());
  const auto rings =
      std::ranges::lower_bound(within, within.back() * 2.0 / 3.0) - within.begin() + 1;
  return std::max(std::cos(std::max(2.0 * rings * step, glm::radians(narrowest_sun_degrees))),
                  widest);
}

}  // namespace

std::vector<Light> take_suns(HdrImage& panorama) {
  std::vector<Light> suns;
  while (suns.size() < max_suns) {
    double total = 0.0;
    float brightest = 0.0f;
    glm::dvec3 peak(0.0);
    for_each_texel(panorama, [&](glm::vec3 texel, glm::dvec3 direction, double solid_angle) {
      total += largest(texel) * solid_angle;
      if (largest(texel) > brightest)
        std::tie(brightest, peak) = std::pair(largest(texel), direction);
    });
    const double ceiling = sky_ceiling * total / (4.0 * pi);
    const double cone = sun_cone(panorama, peak, ceiling);
    const auto taken_share = [&](glm::vec3 texel, glm::dvec3 direction) {
      return largest(texel) > ceiling && glm::dot(direction, peak) > cone
                 ? 1.0 - ceiling / largest(texel)
                 : 0.0;
    };

    double power = 0.0;
    glm::dvec3 color(0.0), mean_direction(0.0);
    for_each_texel(panorama, [&](glm::vec3 texel, glm::dvec3 direction, double solid_angle) {
      const double weight = taken_share(texel, direction) * solid_angle;
      color += weight * glm::dvec3(texel);
      power += weight * largest(texel);
      mean_direction += weight * largest(texel) * direction;
    });
    if (!(power > min_share * total)) break;
    for_each_texel(panorama, [&](glm::vec3& texel, glm::dvec3 direction, double) {
      texel *= 1.0 - taken_share(texel, direction);
    });
    // Over a disc of angular radius r the mean cosine is 1 - r^2 / 4. A texel has a size too.
    const double spread = 4.0 * std::max(1.0 - glm::length(mean_direction) / power, 0.0);
    const double radius = std::sqrt(spread + 0.5 * std::pow(pi / panorama.height, 2.0));
    suns.push_back({.shadows = true,
                    .from_sky = true,
                    .color = color / double{pi},
                    .to_light = glm::normalize(mean_direction),
                    .radius = static_cast<float>(std::min(radius, 1.0))});
  }
  return suns;
}

}  // namespace shadecast
