#include "batch/job/view_lights.h"

#include <numbers>

#include "batch/cameras/json_arrays.h"
#include "session/views/conventions.h"

namespace shadecast {
namespace {

/// Box and Muller 1958.
double standard_normal(Random& random) {
  const double radius = std::sqrt(-2.0 * std::log(1.0 - random.next()));
  return radius * std::cos(2.0 * std::numbers::pi * random.next());
}

}  // namespace

ViewLights ViewLights::draw(glm::dvec3 to_camera, Random& random) {
  // Each lamp takes the part of the strength that the camera sees, and the sky has what is left.
  ViewLights lights{.sky = 1.5};
  const auto uniform = [&](double low, double high) { return glm::mix(low, high, random.next()); };
  for (int left = 1 + static_cast<int>(3.0 * random.next()); left > 0; --left) {
    const double distance = 1.0 / uniform(0.01, 0.1);
    const glm::dvec3 direction = glm::normalize(glm::dvec3{
        standard_normal(random), standard_normal(random) + 0.6, standard_normal(random)});
    const double cosine = glm::dot(direction, to_camera);
    const double strength = std::sqrt(uniform(0.01, 1.0)) * lights.sky / (0.45 * cosine + 0.55);
    lights.sky = std::max(lights.sky - strength * (cosine + 1.0) / 2.0, 0.0);
    const double watts = 31.4 * strength * distance * distance;
    lights.lamps.push_back({distance * direction,
                            watts / (4.0 * std::numbers::pi * std::numbers::pi),
                            uniform(0.1, distance / 10.0)});
  }
  return lights;
}

Json ViewLights::lamps_json(bool z_up) const {
  Json list;
  for (const Lamp& lamp : lamps) {
    list.push_back({{"type", "point"},
                    {"position", json_vector(to_file_world(z_up) * lamp.position)},
                    {"falloff", "inverse-square"},
                    {"intensity", lamp.intensity},
                    {"radius", lamp.radius}});
  }
  return list;
}

std::vector<Setting> ViewLights::settings() const {
  return {{"lights", json_line(lamps_json(false))},
          {"environment", json_line({{"color", {1, 1, 1}}, {"intensity", sky}})}};
}

}  // namespace shadecast
