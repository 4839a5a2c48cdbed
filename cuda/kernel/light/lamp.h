#pragma once

#include "kernel/geometry/camera.h"
#include "kernel/geometry/features.h"
#include "kernel/light/rectangle.h"
#include "kernel/material/cosine_lobe.h"

// A white surface that faces a lamp shows its `color` times its falloff.

namespace shadecast {

struct Light {
  enum class Type : std::uint8_t { directional, point, spot, area };

  Type type = Type::directional;
  bool shadows = false;
  bool follows_camera = false;  ///< A directional light whose `to_light` is in camera space.
  bool inverse_square = false;  ///< Its falloff is (range / distance)^2, not Unity's curve.
  bool from_sky = false;        ///< A panorama's sun, which classic models count as ambient light.
  glm::vec3 color{1.0f};        ///< Times the intensity. For an area light, its radiance.
  glm::vec3 to_light{0.0f, 0.0f, 1.0f};  ///< Unit. For a spot, the reverse of its axis.
  glm::vec3 position{0.0f};
  float range = 10.0f;
  float cos_outer = 0.0f;  ///< Where a spot's light ends.
  float cos_inner = 1.0f;  ///< Where it starts to fade.
  float radius = 0.0f;     ///< Of a directional light, the sine of half its disc.
  glm::vec3 across{0.0f};  ///< Half of each side of an area light.
  glm::vec3 up{0.0f};

  HOST_DEVICE bool has_size() const { return type == Type::area || radius > 0.0f; }
  /// GCC runs no loop in SIMD lanes that copies a whole vector, so the sides go by their
  /// components.
  HOST_DEVICE Rectangle seen_from(glm::vec3 point) const {
    return {position - point, {across.x, across.y, across.z}, {up.x, up.y, up.z}};
  }
};

/// How a light reaches a point. An area light is the one direction that has the same irradiance.
struct Incidence {
  glm::vec3 to_light;
  float distance;
  float falloff;
  float sine = 0.0f;  ///< Of half the disc that a round lamp shows.
};

/// Unity's built-in curve: 1 / (1 + 25 q), faded to zero over the last fifth of the range.
HOST_DEVICE inline float point_falloff(float distance, float range) {
  const float q = (distance / range) * (distance / range);
  return saturated((1.0f - q) / 0.36f) / (1.0f + 25.0f * q);
}

/// For a point or a spot. The last two arguments are the lamp's own, so that a caller can make them
/// constants.
HOST_DEVICE inline Incidence point_incidence(const Light& light, glm::vec3 point,
                                             bool inverse_square, bool is_spot) {
  const glm::vec3 offset = light.position - point;
  const float distance = glm::length(offset);
  const glm::vec3 to_light = unit(offset);
  // The bound keeps a point that touches the lamp finite.
  const float apart = max(distance, max(light.radius, 1e-6f));
  float falloff = inverse_square ? (light.range / apart) * (light.range / apart)
                                 : point_falloff(distance, light.range);
  if (is_spot) {
    falloff *= smooth_step(light.cos_outer, light.cos_inner, glm::dot(to_light, light.to_light));
  }
  return {to_light, distance, falloff, light.radius / apart};
}

/// For a light that is not an area.
HOST_DEVICE inline Incidence round_incidence(const Light& light, const Camera& camera,
                                             glm::vec3 point) {
  if (light.type == Light::Type::directional) {
    return {light.follows_camera ? camera.to_world(light.to_light) : light.to_light, far_away, 1.0f,
            light.radius};
  }
  return point_incidence(light, point, light.inverse_square, light.type == Light::Type::spot);
}

/// Only the part above the horizon of `normal` counts.
HOST_DEVICE inline Incidence area_incidence(const Light& light, glm::vec3 point, glm::vec3 normal) {
  const Rectangle seen = light.seen_from(point);
  const glm::vec3 form_factor = seen.form_factor(normal);
  return {unit_or(form_factor, normal), glm::length(seen.center), glm::length(form_factor)};
}

/// A cheap guess at that, which is good for choosing how many rays to cast. It takes the light for
/// a disc, and lets it reach every surface in front of it.
HOST_DEVICE inline Incidence rough_area_incidence(const Light& light, glm::vec3 point,
                                                  glm::vec3 normal) {
  const glm::vec3 center = light.position - point;
  const float distance = max(glm::length(center), 1e-12f);
  const glm::vec3 to_light = center * (1.0f / distance);
  const glm::vec3 area = 4.0f * glm::cross(light.across, light.up);
  const float projected = max(-glm::dot(area, to_light), 0.0f);
  const float form_factor = projected / (pi * distance * distance + projected);
  // Of a large light, the part over the horizon lies nearer to the normal than its middle does.
  return {glm::mix(to_light, normal, 0.3f * form_factor), distance, form_factor, 2.0f};
}

template <Features features>
HOST_DEVICE Incidence incidence(const Light& light, const Camera& camera, glm::vec3 point,
                                glm::vec3 normal) {
  return has(features, feature::soft_lights) && light.type == Light::Type::area
             ? area_incidence(light, point, normal)
             : round_incidence(light, camera, point);
}

/// For a model that ignores falloff. The colour of a lamp in physical units means nothing without
/// its distance, so that much stays.
template <Features features>
HOST_DEVICE float physical_falloff(const Light& light, const Camera& camera, glm::vec3 point) {
  if (light.type != Light::Type::area && !light.inverse_square) return 1.0f;
  return incidence<features>(light, camera, point, unit(light.position - point)).falloff;
}

/// Whether its shadows are blurred enough to be read between surfels.
HOST_DEVICE inline bool is_soft(const Light& light, glm::vec3 point) {
  constexpr float min_sine = 0.15f;  // A caster a few cells up then has a penumbra of a cell.
  if (light.type == Light::Type::directional) return light.radius > min_sine;
  const float square = light.type == Light::Type::area
                           ? min(glm::dot(light.across, light.across), glm::dot(light.up, light.up))
                           : light.radius * light.radius;
  const glm::vec3 offset = light.position - point;
  return square > min_sine * min_sine * glm::dot(offset, offset);
}

/// The part of a lobe that an area light covers.
struct LobeCoverage {
  float fraction;
  glm::vec3 direction;  ///< In which that part mostly lies.
};

/// Only what lies over the `horizon` counts, since a normal map may turn much of the lobe below it.
/// `in` is the light's incidence over that horizon.
HOST_DEVICE inline LobeCoverage lobe_coverage(const Light& light, glm::vec3 point,
                                              const CosineLobe& lobe, glm::vec3 horizon,
                                              const Incidence& in) {
  const Rectangle seen{lobe.to_cosine(light.position - point), lobe.to_cosine(light.across),
                       lobe.to_cosine(light.up)};
  const glm::vec3 factor = seen.form_factor(lobe.plane_to_cosine(horizon));
  // The cosine has a horizon of its own, behind which that integral has counted the light as
  // negative. This gives it back, exactly so for a light that is a point or a half-space.
  const float size = glm::length(factor);
  const float covered = max(factor.z, 0.0f) + 0.5f * size * size * size * (size - fabsf(factor.z));
  const float over_surface = max(0.5f + 0.5f * unit(lobe.plane_to_cosine(lobe.normal)).z, 0.3f);
  const float core = (1.0f - lobe.tail) * covered / over_surface;
  const float tail = lobe.tail * in.falloff * max(glm::dot(in.to_light, lobe.normal), 0.0f) *
                     max(1.0f + glm::dot(in.to_light, lobe.tail_slope), 0.0f);
  return {saturated(core + tail),
          unit_or(core * unit(lobe.from_cosine(factor)) + tail * in.to_light, lobe.axis)};
}

/// The same for a round lobe about a ray, as wide as GGX's reflection of that `alpha`.
HOST_DEVICE inline float blurred_coverage(const Light& light, const Ray& ray, float alpha) {
  const glm::vec3 axis = ray.direction;
  const CosineLobe lobe{axis, axis, basis_around(axis)[0], glm::vec2(2.0f * alpha)};
  return lobe_coverage(light, ray.origin, lobe, axis, {}).fraction;
}

/// One ray's worth of a lamp.
struct LampSample {
  glm::vec3 to_light{0.0f};
  float distance = 0.0f;
  float strength = 0.0f;  ///< Radiance over pi * pdf, for each unit of the lamp's colour.
  float pdf = 0.0f;       ///< By solid angle; 0 for a lamp without size.
};

/// The even density over a cone. 1 - cos is written so that a narrow one keeps its digits.
HOST_DEVICE inline LampSample in_cone(const Incidence& in, glm::vec3 direction) {
  const float one_plus_cosine = 1.0f + sqrtf(saturated(1.0f - in.sine * in.sine));
  return {direction, in.distance * (1.0f - in.sine), 2.0f * in.falloff / one_plus_cosine,
          one_plus_cosine / (2.0f * pi * in.sine * in.sine)};
}

HOST_DEVICE inline LampSample on_rectangle(glm::vec3 direction, float distance, float pdf) {
  return pdf > 0.0f ? LampSample{direction, distance, 1.0f / (pi * pdf), pdf} : LampSample{};
}

/// Any narrower disc is a point to floats.
inline constexpr float narrowest_lamp = 1e-4f;

HOST_DEVICE inline LampSample sample_rectangle(const Rectangle& seen, glm::vec2 u) {
  if (!seen.faces_origin()) return {};
  const RectangleSampler sampler(seen);
  const glm::vec3 at = sampler.sample(u);
  const float distance = glm::length(at);
  return on_rectangle(unit(at), distance, sampler.pdf(unit(at), distance));
}

HOST_DEVICE inline LampSample sample_cone(const Incidence& in, glm::vec2 u) {
  if (in.sine < narrowest_lamp) return {in.to_light, in.distance, in.falloff};
  const float drop = u.y * in.sine * in.sine / (1.0f + sqrtf(saturated(1.0f - in.sine * in.sine)));
  const glm::vec3 local(sqrtf(drop * (2.0f - drop)) * around_circle(u.x), 1.0f - drop);
  return in_cone(in, basis_around(in.to_light) * local);
}

HOST_DEVICE inline LampSample sample_lamp(const Light& light, const Camera& camera, glm::vec3 point,
                                          glm::vec2 u) {
  if (light.type == Light::Type::area) return sample_rectangle(light.seen_from(point), u);
  return sample_cone(round_incidence(light, camera, point), u);
}

/// What `sample_lamp` gives when it chooses that direction. Nothing if the ray misses the lamp.
HOST_DEVICE inline LampSample lamp_along(const Light& light, const Camera& camera, glm::vec3 point,
                                         glm::vec3 direction) {
  if (light.type == Light::Type::area) {
    const Rectangle seen = light.seen_from(point);
    const float distance = seen.distance_along(direction);
    if (!(distance > 0.0f)) return {};
    return on_rectangle(direction, distance, RectangleSampler(seen).pdf(direction, distance));
  }
  if (light.radius == 0.0f) return {};
  const Incidence in = round_incidence(light, camera, point);
  const glm::vec3 sine = glm::cross(direction, in.to_light);
  const bool meets = in.sine >= narrowest_lamp && glm::dot(direction, in.to_light) > 0.0f &&
                     glm::dot(sine, sine) <= in.sine * in.sine;
  return meets ? in_cone(in, direction) : LampSample{};
}

}  // namespace shadecast
