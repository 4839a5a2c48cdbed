#include "scene/look/emitters.h"

#include <algorithm>

namespace shadecast {

void list_emitters(const Geometry& geometry, Look& look) {
  const auto glows = [](const Material& material) { return emitter_brightness(material) > 0.0f; };
  if (std::ranges::none_of(look.materials, glows)) return;

  for (const Material& material : look.materials) {
    look.transport.brightest_emitter =
        max(look.transport.brightest_emitter, largest(material.emission));
  }

  constexpr std::size_t most = 1'000'000;
  Vector<Emitter> emitters;
  std::vector<double> running_power;
  double total = 0.0;
  const auto add = [&](const Hit& hit, double area) {
    const double power = area * emitter_brightness(look.materials[look.part_materials[hit.part]]);
    if (!(power > 0.0) || emitters.size() > most) return;
    emitters.push_back({hit.primitive, hit.part});
    running_power.push_back(total += power);
  };
  geometry.for_each_triangle([&](const Hit& hit, glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) {
    add(hit, 0.5 * glm::length(glm::cross(b - a, c - a)));
  });
  geometry.for_each_sphere([&](const Hit& hit, const Sphere& sphere) {
    add(hit, 4.0 * pi * sphere.radius * sphere.radius);
  });
  const auto per_power = static_cast<float>(1.0 / total);
  if (emitters.size() > most || !std::isnormal(per_power)) return;

  look.emitters = std::move(emitters);
  for (const double power : running_power)
    look.emitter_cdf.push_back(static_cast<float>(power / total));
  look.transport.per_emitted_power = per_power;
}

}  // namespace shadecast
