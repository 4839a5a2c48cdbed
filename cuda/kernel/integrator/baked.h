#pragma once

#include "kernel/integrator/path.h"

// Solving the light at surfels, and reading it back between them.

namespace shadecast {

/// What solving a point finds besides its light.
struct PointSurvey {
  float clearance = far_away;  ///< To the nearest surface that rises well above its tangent plane.
  float variance = 0.0f;       ///< Of the brightness of `bounced`.
};

/// Traces `paths` paths from a point.
template <Features features, class Tracer>
HOST_DEVICE_APART BakedLight solve_point(const SceneView& scene, const Tracer& tracer,
                                         const Hit& hit, const Surface& surface, std::uint32_t seed,
                                         int paths, PointSurvey& survey) {
  const Camera no_camera{};  // A lamp that follows the camera gives it no light.
  const glm::vec3 n = surface.normal;
  BakedLight light;
  glm::vec3 open_sky(0.0f), sideways(0.0f);
  float met = 0.0f, upwards = 0.0f, squares = 0.0f;
  int count = 0, backs = 0;
  // Bounced light is the dearest part, and neighbours will pool it, so it takes half of the paths.
  const int bouncing = paths / 2;
  for (; count < paths; ++count) {
    // Half of all surfels face the dark inside of a closed shape.
    const bool is_dark =
        met == static_cast<float>(count) && largest(light.bounced + light.sky) == 0.0f;
    if (is_dark && count == (2 * backs > count ? 8 : 16)) break;
    const PathLight path =
        ambient_path<features>(scene, tracer, no_camera, hit, surface, Sequence(seed, count),
                               count < bouncing ? Gather::ambient : Gather::sky);
    light.sky += path.sky;
    open_sky += path.open_sky;
    if (count < bouncing) {
      light.bounced += path.rest;
      light.glow += path.glow;
      squares += largest(path.rest) * largest(path.rest);
    }
    if (!path.met) continue;
    const float height = glm::dot(path.direction, n);
    met += 1.0f;
    backs += path.met.back ? 1 : 0;
    sideways += path.direction - height * n;
    upwards += height - 2.0f / 3.0f;
    if (height > 0.3f) survey.clearance = min(survey.clearance, path.met.distance);
  }
  float brightness = largest(light.sky) / count + largest(light.bounced) / bouncing;
  light.sky /= glm::max(open_sky, 1e-20f);
  light.glow /= max(light.bounced.r + light.bounced.g + light.bounced.b, 1e-20f);
  light.bounced /= static_cast<float>(bouncing);
  survey.variance =
      max(squares / bouncing - largest(light.bounced) * largest(light.bounced), 0.0f) / bouncing;
  // Where most rays meet back faces, the point may lie just inside another shape.
  if (2 * backs > count) survey.clearance *= 0.1f;
  // Least squares, under the cosine weighting of the paths: a sideways component has a variance of
  // 1/4, and the height a mean of 2/3 and a variance of 1/18.
  const glm::vec3 slope = (4.0f * sideways + 18.0f * upwards * n) / static_cast<float>(count);
  light.blocked = {slope, met / count - 2.0f / 3.0f * glm::dot(slope, n)};

  for (int i = 0; i < baked_lamps && i < static_cast<int>(scene.lights.size()); ++i) {
    const Light& lamp = scene.lights[i];
    if (lamp.follows_camera) continue;
    const Incidence in = incidence<features>(lamp, no_camera, surface.position, n);
    const float strength = largest(lamp.color) * in.falloff;
    const bool soft = is_soft(lamp, in);
    float& seen = light.lamps[i];
    // A sharp shadow is traced for each pixel, and here only shows where its edges are. A soft one
    // doubles its rays while one of them would show, as deep in the shadow of a bright lamp.
    for (ShadowRays rays{seed, 0, soft ? count : 4};; rays.count = rays.first) {
      const float more =
          lamp_visibility<features>(scene, tracer, no_camera, hit, surface, lamp, in, rays);
      seen = rays.first == 0 ? more : 0.5f * (seen + more);
      rays.first += rays.count;
      const float light_here = brightness + strength * seen;
      if (!soft || light_here == 0.0f || rays.first >= 4 * paths) break;
      if (rays.first >= paths && strength < 0.03f * rays.first * light_here) break;
    }
    if (soft) brightness += strength * seen;
  }
  return light;
}

/// The cosine-weighted share of rays from a surface that meet another. The floor keeps a ratio to
/// it finite where the only light is from an emitter that they all miss.
HOST_DEVICE inline float blocked_share(const BakedLight& light, glm::vec3 normal) {
  return 0.02f +
         saturated(light.blocked.w + 2.0f / 3.0f * glm::dot(glm::vec3(light.blocked), normal));
}

/// How much a surfel can say about a point: nothing if it faces another way or a surface lies
/// between them, and little if it lies on another sheet.
template <Features features, class Tracer>
HOST_DEVICE float likeness(const SceneView& scene, const Tracer& tracer, const Surfel& surfel,
                           glm::vec3 position, glm::vec3 normal) {
  const float facing = glm::dot(surfel.normal, normal);
  if (facing <= 0.05f || surfel.clearance == 0.0f) return 0.0f;
  const glm::vec3 apart = surfel.position - position;
  // Along an arc of a circle this is zero.
  const float step = 2.0f * glm::dot(apart, surfel.normal + normal) / scene.surfels.spacing;
  const float weight =
      (facing * facing) * (facing * facing) / (1.0f + (step * step) * (step * step));
  // Rays find the nearest surface only roughly.
  const float distance_squared = glm::dot(apart, apart);
  if (4.0f * distance_squared < surfel.clearance * surfel.clearance) return weight;
  const float lift = min(0.15f * sqrtf(distance_squared), 0.5f * surfel.clearance) + 1e-5f;
  const glm::vec3 way = apart + lift * (surfel.normal - normal);
  const Ray ray{position + lift * normal, unit_or(way, normal), 0.0f, glm::length(way)};
  return weight * transmittance_apart<features>(scene, tracer, ray, Hit{});
}

/// First pass of the bake.
template <Features features, class Tracer>
HOST_DEVICE Surfel solve_surfel(const SceneView& scene, const Tracer& tracer, std::uint32_t index) {
  const SurfelSite& site = scene.surfels.sites[index];
  const Surface surface =
      surface_at<features>(scene.geometry, {site.position, {0.0f, 0.0f, 1.0f}}, site.hit,
                           scene.material_of(site.hit).shading != Shading::flat);
  PointSurvey survey;
  Surfel surfel{surface.position, 0.0f, surface.normal};
  surfel.light = solve_point<features>(scene, tracer, site.hit, surface, mixed_bits(index),
                                       scene.transport.bake_paths, survey);
  if (survey.clearance > surface.uncertainty) surfel.clearance = survey.clearance;
  const float blocked = blocked_share(surfel.light, surfel.normal);
  surfel.around[0] = glm::vec4(surfel.light.bounced, survey.variance / blocked) / blocked;
  float brightest = largest(surfel.light.sky + surfel.light.bounced);
  for (const float lamp : surfel.light.lamps) brightest = max(brightest, lamp);
  surfel.is_dark = brightest == 0.0f;
  return surfel;
}

/// The later passes. Bounced light is the noisiest part and the smoothest, so neighbours pool its
/// radiance. Each round reaches twice as far, and stops at differences that noise does not explain
/// (Schied et al. 2017).
template <Features features, class Tracer>
HOST_DEVICE void pool_bounce(const SceneView& scene, const Tracer& tracer, int round, Surfel& own) {
  if (own.is_dark) return;
  const SurfelsView& all = scene.surfels;
  const int stride = 1 << round;
  const float reach = 2.0f * stride * all.spacing;
  const float blocked = blocked_share(own.light, own.normal);
  const glm::vec4 mine = own.around[round % 2];
  glm::vec4 sum = glm::vec4(glm::vec3(blocked), blocked * blocked) * mine;
  float total = blocked, neighbours = 1.0f;
  const glm::ivec3 middle(all.in_cells(own.position));
  for (int i = 0; i < 27; ++i) {
    const glm::ivec3 at = middle + stride * (glm::ivec3(i % 3, i / 3 % 3, i / 9) - 1);
    const SurfelCell cell = all.find(glm::clamp(at, 0, 1023));
    for (std::uint32_t j = cell.first; j < cell.end(); ++j) {
      const Surfel& other = all.surfels[j];
      const glm::vec3 apart = (other.position - own.position) / reach;
      if (&other == &own || other.is_dark || glm::dot(apart, apart) >= 1.0f) continue;
      const glm::vec4 theirs = other.around[round % 2];
      const float gap = largest(absolute(glm::vec3(theirs - mine)));
      const float surprise = round == 0 ? 0.0f : gap * gap / (4.0f * (mine.w + theirs.w) + 1e-20f);
      const float their_blocked = blocked_share(other.light, other.normal);
      float weight = (1.0f - glm::dot(apart, apart)) * their_blocked / (1.0f + surprise * surprise);
      if (!(weight > 0.02f * blocked)) continue;
      weight *= likeness<features>(scene, tracer, other, own.position, own.normal);
      sum += glm::vec4(glm::vec3(weight), weight * weight) * theirs;
      total += weight;
      neighbours += weight / their_blocked;
    }
  }
  if (round == 0) own.surrounded = total / neighbours;
  sum /= glm::vec4(glm::vec3(total), total * total);
  own.around[1 - round % 2] = sum;
  own.light.bounced = glm::vec3(sum) * own.surrounded;
}

/// The light at any point of a surface: trilinear between the surfels of eight cells.
template <Features features, class Tracer>
HOST_DEVICE_APART BakedLight baked_light(const SceneView& scene, const Tracer& tracer,
                                         const Hit& hit, const Surface& surface, std::uint32_t seed,
                                         bool on_the_spot) {
  const SurfelsView& all = scene.surfels;
  const glm::vec3 at = all.in_cells(surface.position) - 0.5f;
  const glm::ivec3 low(at);
  const glm::vec3 high_share = at - glm::vec3(low);
  BakedLight sum;
  float total = 0.0f;
  for (int corner = 0; corner < 8 && !on_the_spot; ++corner) {
    const glm::ivec3 step(corner & 1, corner >> 1 & 1, corner >> 2);
    const glm::vec3 shares = absolute(1.0f - glm::vec3(step) - high_share);
    const SurfelCell cell = all.find(low + step);
    for (std::uint32_t i = cell.first; i < cell.end(); ++i) {
      const Surfel& surfel = all.surfels[i];
      // A surfel in the dark is most likely buried, where no camera looks.
      const float weight =
          shares.x * shares.y * shares.z * (surfel.is_dark ? 0.03f : 1.0f) *
          likeness<features>(scene, tracer, surfel, surface.position, surface.normal);
      if (weight == 0.0f) continue;
      total += weight;
      sum.sky += weight * surfel.light.sky;
      sum.bounced += weight * surfel.light.bounced;
      sum.blocked += weight * surfel.light.blocked;
      sum.glow += weight * surfel.light.glow;
      for (int lamp = 0; lamp < baked_lamps; ++lamp)
        sum.lamps[lamp] += weight * surfel.light.lamps[lamp];
    }
  }
  if (total < 0.05f) {
    // A crevice that no surfel sees is solved on the spot too.
    PointSurvey survey;
    return solve_point<features>(scene, tracer, hit, surface, seed, scene.transport.bake_paths / 2,
                                 survey);
  }
  const float scale = 1.0f / total;
  sum.sky *= scale;
  sum.bounced *= scale;
  sum.blocked *= scale;
  sum.glow *= scale;
  for (float& lamp : sum.lamps) lamp *= scale;
  return sum;
}

}  // namespace shadecast
