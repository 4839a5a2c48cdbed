#pragma once

#include "kernel/integrator/visibility.h"
#include "kernel/material/material_point.h"

// Path tracing, with light sampling and BSDF sampling joined by the power heuristic (Veach and
// Guibas 1995).

namespace shadecast {

/// Where a path scatters.
struct PathVertex {
  Hit hit;
  Surface surface;
  Bsdf bsdf;
};

/// In a corner, rounding can put a hit behind the next wall. So a path steps back along the way
/// that it came, which is known to be clear, unless it may have to go through.
template <Features features>
HOST_DEVICE PathVertex vertex_at(const MaterialPoint<features>& point, const Ray& ray,
                                 float min_roughness = 0.0f) {
  PathVertex at{point.hit, point.surface, point.bsdf(-ray.direction, min_roughness)};
  if (at.bsdf.glass == 0.0f) {
    at.surface.position -=
        min(64.0f * at.surface.uncertainty, 0.5f * at.hit.distance) * ray.direction;
  }
  return at;
}

/// What a path gathers. `ambient` is all but the light that comes straight from lamps.
enum class Gather : std::uint8_t { all, ambient, sky };

/// What one path brings to its first vertex's eye.
struct PathLight {
  glm::vec3 sky{0.0f};        ///< Straight from the environment.
  glm::vec3 open_sky{0.0f};   ///< The same, had nothing been in the way.
  glm::vec3 rest{0.0f};       ///< From lamps and from other surfaces.
  glm::vec4 glow{0.0f};       ///< Of that, R + G + B straight from emitters, times (direction, 1).
  glm::vec3 direction{0.0f};  ///< In which it left.
  Hit met;                    ///< What it met there.
};

template <Features features, class Tracer>
class PathTracer {
 public:
  HOST_DEVICE PathTracer(const SceneView& scene, const Tracer& tracer, const Camera& camera,
                         Sequence numbers)
      : scene_(scene), tracer_(tracer), camera_(camera), numbers_(numbers) {}

  HOST_DEVICE_APART PathLight trace(PathVertex at, Gather gather) {
    using Lobe = BsdfSample::Lobe;
    constexpr int max_refractions = 24;
    int diffuse_left = scene_.transport.bounces, glossy_left = diffuse_left;
    int refractions_left = max_refractions;
    float min_pdf = far_away;
    glm::vec3 absorption(0.0f);
    for (bool spent = false;; ++depth_) {
      const bool lamps = gather == Gather::all || depth_ > 0;
      const glm::vec2 way = numbers_.next_pair(), picks = numbers_.next_pair();
      if (!spent) sample_lights(at, lamps, picks.y);

      const BsdfSample next = at.bsdf.sample(picks.x, way);
      const bool refracted = next.lobe == Lobe::refracted;
      if (next.lobe == Lobe::none || (spent && !refracted)) break;
      if (depth_ == 0) light_.direction = next.direction;
      if ((glm::dot(next.direction, at.surface.face_normal) < 0.0f) != refracted) break;
      if (refracted) {
        absorption = at.hit.back ? glm::vec3(0.0f) : scene_.material_of(at.hit).absorption;
      }
      throughput_ *= next.weight;
      const Ray ray = ray_across(at.surface, next.direction);
      const Hit hit = next_surface<features>(scene_, tracer_, ray, at.hit,
                                             [&](int layer) { return numbers_.loose(layer); });
      // Light sampling finds no way through glass, so there the BSDF's sample counts in full.
      const float pdf = refracted ? far_away : next.pdf;
      if (lamps) meet_lamps(at.surface.position, next.direction, hit, pdf);
      if (!hit || depth_ == 0) {
        const EnvironmentView& sky = scene_.environment;
        add_sky(sky.sky(next.direction, 0.0f) * share(pdf, sky.pdf(next.direction)), hit ? 0 : 1);
      }
      if (!hit) break;
      if (depth_ == 0) light_.met = hit;
      if (gather == Gather::sky) break;

      if (largest(absorption) > 0.0f) throughput_ *= glm::exp(-hit.distance * absorption);
      const MaterialPoint<features> point(scene_, ray, hit);
      meet_emission(point, ray, pdf);
      if (point.material.model == Model::unlit) break;
      int& left = refracted                    ? refractions_left
                  : next.lobe == Lobe::diffuse ? diffuse_left
                                               : glossy_left;
      spent = spent || --left < 0;
      if (refractions_left < 0 || (spent && point.material.transmission == 0.0f)) break;

      const float survival = min(4.0f * largest(throughput_), 1.0f);
      if (!(numbers_.loose(~0U) < survival)) break;
      throughput_ /= survival;
      // After a rough bounce, sharp lobes are blurred as in Cycles, or caustics would be specks.
      min_pdf = min(min_pdf, next.pdf);
      const float blur = sqrtf(0.5f * sqrtf(saturated(1.0f - min_pdf)));
      at = vertex_at(point, ray, blur);
    }
    return light_;
  }

 private:
  /// The power heuristic. A ratio, since the squares could overflow.
  HOST_DEVICE static float share(float own_pdf, float other_pdf) {
    const float ratio = other_pdf / own_pdf;
    return 1.0f / (1.0f + ratio * ratio);
  }

  /// Bounced light has a ceiling, as in Cycles, or its rare bright paths would be specks.
  HOST_DEVICE void add(glm::vec3 light) {
    light *= throughput_;
    const float mean = (light.r + light.g + light.b) / 3.0f;
    if (!(mean > 0.0f && mean < far_away)) return;
    const float ceiling = scene_.transport.brightest_bounce;
    light_.rest += depth_ > 0 && mean > ceiling ? light * (ceiling / mean) : light;
  }

  HOST_DEVICE void add_glow(glm::vec3 light, glm::vec3 direction) {
    const glm::vec3 before = light_.rest;
    add(light);
    if (depth_ == 0)
      light_.glow += glm::dot(light_.rest - before, glm::vec3(1.0f)) * glm::vec4(direction, 1.0f);
  }

  HOST_DEVICE void add_sky(glm::vec3 light, float visibility) {
    if (depth_ > 0) return add(light * visibility);
    light_.open_sky += light * throughput_;
    light_.sky += light * throughput_ * visibility;
  }

  HOST_DEVICE float visibility(const PathVertex& at, glm::vec3 direction, float distance) const {
    return visibility_along<features>(scene_, tracer_, at.hit, at.surface, direction, distance);
  }

  HOST_DEVICE void sample_lights(const PathVertex& at, bool lamps, float pick) {
    const glm::vec2 u = numbers_.next_pair();
    // Past the first vertex, a path takes at most four of many lamps.
    const std::size_t count = lamps ? scene_.lights.size() : 0;
    const std::size_t stride = depth_ > 0 ? (count + 3) / 4 : 1;
    for (auto i = static_cast<std::size_t>(pick * stride); i < count; i += stride) {
      const Light& lamp = scene_.lights[i];
      const LampSample s = sample_lamp(lamp, camera_, at.surface.position, u);
      if (!(s.strength > 0.0f)) continue;
      glm::vec3 light = lamp.color * (s.strength * stride) * at.bsdf.evaluate(s.to_light);
      if (!(largest(light) > 0.0f)) continue;
      if (s.pdf > 0.0f) light *= share(s.pdf, at.bsdf.pdf(s.to_light));
      add(light * visibility(at, s.to_light, s.distance));
    }
    if (const EnvironmentView& sky = scene_.environment; !sky.cdf.empty()) {
      float pdf = 0.0f;
      const glm::vec3 direction = sky.sample(u, pdf);
      const glm::vec3 value = at.bsdf.evaluate(direction);
      if (pdf > 0.0f && largest(value) > 0.0f) {
        add_sky(
            value * sky.sky(direction, 0.0f) * (share(pdf, at.bsdf.pdf(direction)) / (pi * pdf)),
            visibility(at, direction, far_away));
      }
    }
    if (!scene_.emitters.empty()) sample_emitter(at, pick, u);
  }

  /// The density by solid angle with which `sample_emitter` chooses a point.
  HOST_DEVICE float emitter_pdf(const MaterialPoint<features>& point, const Ray& ray) const {
    const float cosine = fabsf(glm::dot(point.surface.face_normal, ray.direction));
    return emitter_brightness(point.material) * scene_.transport.per_emitted_power *
           point.hit.distance * point.hit.distance / max(cosine, 1e-12f);
  }

  HOST_DEVICE void sample_emitter(const PathVertex& at, float pick, glm::vec2 u) {
    float pmf = 1.0f;
    const Emitter emitter = scene_.emitters[sample_cdf(
        scene_.emitter_cdf, 0, static_cast<int>(scene_.emitters.size()), pick, pmf)];
    Ray ray;
    const Hit hit = aim_at<features>(scene_.geometry, emitter.primitive, emitter.part, u,
                                     at.surface.position, ray);
    const glm::vec3 value = at.bsdf.evaluate(ray.direction);
    if (!(hit.distance > 0.0f && largest(value) > 0.0f)) return;
    const MaterialPoint<features> point(scene_, ray, hit);
    const float pdf = emitter_pdf(point, ray);
    const glm::vec3 light = value * point.emission() * opacity<features>(scene_, ray, hit) *
                            (share(pdf, at.bsdf.pdf(ray.direction)) / (pi * pdf));
    if (!(largest(light) > 0.0f)) return;
    // The ray stops short of the emitter, by more than lifting its start can move it.
    add_glow(light * visibility(at, ray.direction,
                                0.995f * hit.distance - 4.0f * point.surface.uncertainty),
             ray.direction);
  }

  HOST_DEVICE void meet_lamps(glm::vec3 from, glm::vec3 direction, const Hit& hit, float pdf) {
    for (std::size_t i = 0; i < scene_.lights.size(); ++i) {
      const LampSample s = lamp_along(scene_.lights[i], camera_, from, direction);
      if (!(s.strength > 0.0f) || (hit && hit.distance < s.distance)) continue;
      add(scene_.lights[i].color * (s.strength * pi * s.pdf * share(pdf, s.pdf)));
    }
  }

  HOST_DEVICE void meet_emission(const MaterialPoint<features>& point, const Ray& ray, float pdf) {
    if (point.material.model == Model::unlit) add(point.albedo(-ray.direction));
    if (largest(point.material.emission) > 0.0f) {
      add_glow(point.emission() * share(pdf, emitter_pdf(point, ray)), ray.direction);
    }
  }

  const SceneView& scene_;
  const Tracer& tracer_;
  const Camera& camera_;
  Sequence numbers_;
  PathLight light_;
  glm::vec3 throughput_{1.0f};
  int depth_ = 0;
};

/// The light that a white matte surface gets.
template <Features features, class Tracer>
HOST_DEVICE PathLight ambient_path(const SceneView& scene, const Tracer& tracer,
                                   const Camera& camera, const Hit& hit, const Surface& surface,
                                   Sequence numbers, Gather gather = Gather::ambient) {
  return PathTracer<features, Tracer>(scene, tracer, camera, numbers)
      .trace({hit, surface, Bsdf(glm::vec3(1.0f), surface, surface.normal)}, gather);
}

}  // namespace shadecast
