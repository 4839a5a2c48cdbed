#pragma once

#include "kernel/integrator/baked.h"
#include "kernel/integrator/pixel_memo.h"

namespace shadecast {

/// All that one sample of one pixel draws with.
template <class Tracer>
struct SampleContext {
  const SceneView& scene;
  const Tracer& tracer;
  const Camera& camera;
  SampleIndex at;
  FilterWidth filter;
  PixelMemo* memo = nullptr;  ///< Only for a camera ray under `baked`.
};

/// The ambient light and the shadows at one point, as the scene's integrator finds them. Lighting
/// models and users' shaders take their terms from here.
template <Features features, class Tracer>
class Illumination {
 public:
  /// `occlusion` is what a material's map leaves of the ambient light under `direct`.
  HOST_DEVICE Illumination(const SampleContext<Tracer>& context, const Hit& hit,
                           const Surface& surface, float occlusion)
      : context_(context), scene_(context.scene), hit_(hit), surface_(surface) {
    if (is_baked()) {
      look_up();
    } else if (is_traced()) {
      const PathLight path =
          ambient_path<features>(scene_, context.tracer, context.camera, hit, surface,
                                 Sequence(context.at.seed(), context.at.sample));
      light_.bounced = path.sky + path.rest;
      open_ = path.met ? 0.0f : 1.0f;
    } else {
      const int rays = has(features, feature::occlusion) ? scene_.occlusion.rays : 0;
      if (rays > 0) {
        occlusion *=
            ambient_occlusion<features>(scene_, context.tracer, hit, surface, context.at, rays);
      }
      open_ = occlusion;
    }
  }

  HOST_DEVICE bool is_traced() const { return has(features, feature::traced); }
  HOST_DEVICE bool is_baked() const {
    return is_traced() && scene_.transport.integrator == Integrator::baked;
  }

  /// The share of the surroundings that reaches the point.
  HOST_DEVICE float open() const { return is_baked() ? largest(light_.sky) : open_; }

  /// Over pi. Only `pbr` sees the studio.
  HOST_DEVICE glm::vec3 irradiance(glm::vec3 normal, bool is_pbr) const {
    const EnvironmentView& environment = scene_.environment;
    if (is_baked()) {
      // A mapped normal loses the sky below the smooth surface's horizon.
      return (environment.sky(normal, 1.0f) * light_.sky + light_.bounced) *
             saturated(glm::dot(normal, surface_.normal));
    }
    if (is_traced()) return light_.bounced;
    if (!has(features, feature::pbr)) return open_ * environment.ambient;
    return open_ * (is_pbr ? environment.around(context_.camera, normal, 1.0f)
                           : environment.sky(normal, 1.0f));
  }

  /// What a glossy lobe gathers.
  HOST_DEVICE glm::vec3 reflection(const CosineLobe& lobe) const {
    const glm::vec3 around = scene_.environment.around(context_.camera, lobe.axis, lobe.roughness);
    if (!is_baked()) return open_ * around;
    const float share = (1.0f - light_.glow.w) / blocked_share(light_, surface_.normal);
    return glm::mix(around, light_.bounced * share, blocked_in(lobe));
  }

  /// Under `baked`, the emitters that a point sees make one blurred lamp.
  HOST_DEVICE glm::vec3 emitters_highlight(const Bsdf& bsdf) const {
    if (!(light_.glow.w > 0.0f)) return glm::vec3(0.0f);
    const glm::vec3 mean = glm::vec3(light_.glow) / light_.glow.w, direction = unit(mean);
    const float blur = 0.05f + 0.7f * sqrtf(saturated(1.0f - glm::dot(mean, mean)));
    return bsdf.glossy(direction, blur) * light_.bounced *
           (light_.glow.w / max(glm::dot(direction, surface_.normal), 0.1f));
  }

  /// What shadows leave of a lamp, by its number.
  HOST_DEVICE float visibility(std::size_t index, const Incidence& in) {
    const Light& lamp = scene_.lights[index];
    if (!lamp.shadows) return 1.0f;
    const bool is_kept = is_baked() && index < baked_lamps && !lamp.follows_camera;
    const float baked = is_kept ? light_.lamps[index] : 0.5f;
    if (is_kept && is_soft(lamp, in)) return baked;
    // Where the surfels agree, one ray checks for a shadow that is thin enough to miss them.
    const int rays = baked < 1e-3f || baked > 1.0f - 1e-3f ? 1 : penumbra_rays;
    const float seen =
        lamp_visibility<features>(scene_, context_.tracer, context_.camera, hit_, surface_, lamp,
                                  in, ShadowRays::of(context_.at, scene_.image.samples, rays));
    at_shadow_edge_ |= (seen > 0.0f && seen < 1.0f) || fabsf(seen - baked) > 0.05f;
    return seen;
  }

  /// How far from the point its light holds. It changes fast in a crevice.
  HOST_DEVICE float steady_distance() const {
    return scene_.surfels.spacing * (blocked_share(light_, surface_.normal) > 0.7f ? 0.08f : 0.4f);
  }

  /// Whether a shadow may differ within the pixel.
  HOST_DEVICE bool at_shadow_edge() const { return at_shadow_edge_; }

  /// The same for the part of an area light that a glossy lobe sees. The larger the light, the less
  /// its mean `visibility` says about that part.
  HOST_DEVICE float highlight_visibility(const Light& lamp, float visibility, const Incidence& in,
                                         const CosineLobe& lobe) const {
    if (!is_baked() || visibility > 0.999f) return visibility;
    // Where nearly all or none of the lamp is seen, what the lobe meets lies behind it.
    const float by_lobe =
        saturated(1.5f * in.falloff) * saturated(4.0f * min(visibility, 1.0f - visibility));
    const float broad = glm::mix(visibility, 1.0f - baked_blocked(lobe), by_lobe);
    if (sharpness(lobe) == 0.0f) return broad;
    const float reach = lamp.seen_from(surface_.position).plane_distance(lobe.axis);
    return glm::mix(broad, clear_along(lobe.axis, reach), sharpness(lobe));
  }

 private:
  /// How well one ray stands for a lobe.
  HOST_DEVICE static float sharpness(const CosineLobe& lobe) {
    return smooth_step(0.3f, 0.1f, lobe.roughness);
  }

  /// The share of a lobe that meets a surface, as far as the surfels know.
  HOST_DEVICE float baked_blocked(const CosineLobe& lobe) const {
    // A wide lobe's mean direction is shorter than 1: a cosine lobe's is 2/3.
    const float length = 1.0f - lobe.roughness * lobe.roughness / 3.0f;
    return saturated(light_.blocked.w + length * glm::dot(glm::vec3(light_.blocked), lobe.axis));
  }

  HOST_DEVICE float blocked_in(const CosineLobe& lobe) const {
    if (sharpness(lobe) == 0.0f) return baked_blocked(lobe);
    return glm::mix(baked_blocked(lobe), 1.0f - clear_along(lobe.axis, far_away), sharpness(lobe));
  }

  /// This ray goes straight through glass, and loses what that reflects.
  HOST_DEVICE float clear_along(glm::vec3 direction, float reach) const {
    Ray ray = ray_across(surface_, direction);
    ray.far = reach;
    return transmittance_apart<features>(scene_, context_.tracer, ray, hit_, 0.05f);
  }

  HOST_DEVICE void look_up() {
    PixelMemo* memo = context_.memo;
    if (memo != nullptr && memo->look_up.patch.holds(hit_, surface_)) {
      light_ = memo->look_up.light;
      return;
    }
    // Surfels that lie this many pixels apart, as under a close camera or on a vast floor, would
    // lose whole shadows.
    constexpr float widest_in_pixels = 24.0f;
    const float pixel = context_.camera.pixel_width_at(surface_.position);
    light_ = baked_light<features>(scene_, context_.tracer, hit_, surface_,
                                   context_.at.seed() + context_.at.sample,
                                   scene_.surfels.spacing > widest_in_pixels * pixel);
    if (memo != nullptr) memo->look_up = {{hit_, surface_, steady_distance(), 0.25f}, light_};
  }

  const SampleContext<Tracer>& context_;
  const SceneView& scene_;
  const Hit& hit_;
  const Surface& surface_;
  float open_ = 1.0f;
  bool at_shadow_edge_ = false;
  BakedLight light_;
};

}  // namespace shadecast
