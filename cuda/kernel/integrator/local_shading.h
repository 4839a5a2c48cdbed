#pragma once

#include "kernel/integrator/illumination.h"

namespace shadecast {

/// A sharp lobe that is worth a ray of its own.
struct SharpLobe {
  glm::vec3 weight{0.0f};
  glm::vec3 direction{0.0f};
  float roughness = 0.0f;
};

struct Onward {
  float min_fork = far_away;  ///< Glass that refracts reflects a ray too, if that weighs this much.
  SharpLobe refracted;
  SharpLobe reflected;

  HOST_DEVICE bool is_empty() const {
    return !(largest(refracted.weight + reflected.weight) > 0.0f);
  }
};

/// Light through glass is followed, and under `baked` a strong, sharp reflection too. Returns the
/// share of the base's reflection that is not.
HOST_DEVICE inline float choose_onward(const Bsdf& bsdf, bool is_baked, Onward& onward) {
  const float roughness = sqrtf(bsdf.base.alpha);
  const glm::vec3 n = bsdf.glossy_normal;
  float share = 0.0f;
  if (bsdf.glass > 0.0f) {
    const float passed = 1.0f - fresnel(saturated(glm::dot(n, bsdf.to_eye)), bsdf.glass_ior);
    onward.refracted = {bsdf.glass * passed * bsdf.glass_tint,
                        unit_or(glm::refract(-bsdf.to_eye, n, 1.0f / bsdf.glass_ior), -n),
                        roughness};
    if (passed <= 0.0f)
      share = 1.0f;
    else if (largest(bsdf.glossy_albedo()) > onward.min_fork)
      share = smooth_step(0.4f, 0.1f, roughness);
  } else if (is_baked) {
    share = smooth_step(0.4f, 0.1f, roughness) *
            smooth_step(0.08f, 0.2f, largest(bsdf.glossy_albedo()));
  }
  if (share > 0.0f)
    onward.reflected = {share * bsdf.glossy_albedo(), bsdf.base_lobe().axis, roughness};
  return 1.0f - share;
}

/// A disc of half-angle t spreads the half vector about as GGX of alpha t / 2 does.
HOST_DEVICE inline glm::vec3 lit_by_disc(const Bsdf& bsdf, const Incidence& in) {
  return bsdf.diffuse(in.to_light) + bsdf.glossy(in.to_light, 0.45f * in.sine);
}

/// Applies a point's lighting model to the lamps and to its ambient light.
template <Features features, class Tracer>
class LocalShading {
 public:
  HOST_DEVICE LocalShading(const SampleContext<Tracer>& context,
                           const MaterialPoint<features>& point)
      : scene_(context.scene),
        camera_(context.camera),
        point_(point),
        light_(context, point.hit, point.surface, point.occlusion()) {}

  /// Unclamped, and without emission. What `onward` then holds is left out.
  HOST_DEVICE_INLINED glm::vec3 color(glm::vec3 to_eye, Onward& onward) {
    const Hit& hit = point_.hit;
    float seen[few_lamps];
    if constexpr (shadows_first) cast_shadows(seen);
    const bool at_corners = has(features, feature::corners) &&
                            point_.material.shading == Shading::vertex &&
                            !scene_.geometry.is_sphere(hit.primitive);
    glm::vec3 sum(0.0f);
    for (int i = 0; i < (at_corners ? 3 : 1); ++i) {
      Surface site = point_.surface;
      float weight = 1.0f;
      if (at_corners) {
        const PlacedTriangle<features> triangle(scene_.geometry, hit);
        const glm::uvec3 corners = triangle.corners();
        const std::uint32_t vertex = i == 0 ? corners.x : i == 1 ? corners.y : corners.z;
        site.position = triangle.position(vertex);
        site.normal = triangle.normal(vertex) * (hit.back ? -1.0f : 1.0f);
        to_eye = camera_.to_eye(site.position);
        weight = i == 0 ? 1.0f - hit.u - hit.v : i == 1 ? hit.u : hit.v;
      }
      if (point_.is_pbr()) {
        sum += weight * pbr(site, at_corners, to_eye, onward);
      } else {
        if (!at_corners) site.normal = point_.normal();
        sum += weight * classic(site, to_eye);
      }
    }
    return sum;
  }

  /// Where that colour may stand for other samples.
  HOST_DEVICE Patch steady_patch() const {
    return {point_.hit, point_.surface, light_.steady_distance(),
            light_.at_shadow_edge() ? 0.0f : min(0.02f + sharpest_lobe_, 0.2f)};
  }

 private:
  /// A GPU has too few registers to hold a material while it walks the tree.
  static constexpr bool shadows_first = !has(features, feature::many_lamps);

  HOST_DEVICE_INLINED void cast_shadows(float* seen) {
    seen_ = seen;
    const Material& material = point_.material;
    if (!scene_.has_shadows || !is_attenuated(material.model)) return;
    const Surface& surface = point_.surface;
    for (std::size_t i = 0; i < scene_.lights.size(); ++i) {
      const Light& lamp = scene_.lights[i];
      if (!lamp.shadows) continue;
      const Incidence in = incidence<features>(lamp, camera_, surface.position, surface.normal);
      const bool may_light = glm::dot(surface.normal, in.to_light) > 0.0f || lamp.has_size() ||
                             is_lit_from_behind(material.model) || material.normal_map;
      seen[i] = may_light && in.falloff > 0.0f ? light_.visibility(i, in) : 0.0f;
    }
  }

  /// Shadows are those of the hit, wherever the model is evaluated.
  HOST_DEVICE float visibility(std::size_t lamp, const Surface& site, Incidence in) {
    if (!scene_.lights[lamp].shadows) return 1.0f;
    if constexpr (shadows_first) return seen_[lamp];
    if (site.position != point_.surface.position) {
      in = incidence<features>(scene_.lights[lamp], camera_, point_.surface.position,
                               point_.surface.normal);
    }
    return light_.visibility(lamp, in);
  }

  HOST_DEVICE_INLINED glm::vec3 classic(const Surface& site, glm::vec3 to_eye) {
    const Reflectance at = point_.with_ramps(point_.reflectance(), site.normal, to_eye);
    glm::vec3 sum = at.albedo * light_.irradiance(site.normal, false);
    for (std::size_t i = 0; i < scene_.lights.size(); ++i) {
      const Light& lamp = scene_.lights[i];
      const Model model =
          has(features, feature::traced) && lamp.from_sky ? Model::lambert : point_.material.model;
      const Incidence in = incidence<features>(lamp, camera_, site.position, site.normal);
      const glm::vec3 lit = lamp.color * reflected(model, at, site.normal, in.to_light, to_eye);
      if (!is_attenuated(model)) {
        sum += lit * physical_falloff<features>(lamp, camera_, site.position);
      } else if (largest(lit) * in.falloff > 0.0f) {
        sum += lit * (in.falloff * visibility(i, site, in));
      }
    }
    return sum;
  }

  HOST_DEVICE_INLINED glm::vec3 pbr(const Surface& site, bool at_corner, glm::vec3 to_eye,
                                    Onward& onward) {
    PbrInputs inputs = point_.pbr_inputs();
    if (at_corner) inputs.normal = site.normal;
    const Bsdf bsdf(inputs, site, point_.hit.back, to_eye);
    sharpest_lobe_ = bsdf.sharpest_lobe();
    const float kept =
        has(features, feature::glass) ? choose_onward(bsdf, light_.is_baked(), onward) : 1.0f;
    glm::vec3 sum = bsdf.diffuse_albedo() * light_.irradiance(bsdf.normal, true);
    sum += bsdf.glossy_under([&](const CosineLobe& lobe) { return light_.reflection(lobe); }, kept);
    if (light_.is_baked()) sum += kept * light_.emitters_highlight(bsdf);
    for (std::size_t i = 0; i < scene_.lights.size(); ++i) {
      const Light& lamp = scene_.lights[i];
      const Incidence in = incidence<features>(lamp, camera_, site.position, site.normal);
      if (!(in.falloff > 0.0f)) continue;
      if (has(features, feature::soft_lights) && lamp.type == Light::Type::area) {
        const float seen = visibility(i, site, in);
        const auto covered = [&](const CosineLobe& lobe) {
          return glm::vec3(lobe_coverage(lamp, site.position, lobe) *
                           light_.highlight_visibility(lamp, seen, in, lobe));
        };
        sum += lamp.color * (bsdf.base.diffuse * (bsdf.matte(in.to_light) * in.falloff * seen) +
                             bsdf.sheen_under(covered) + bsdf.glossy_under(covered, kept));
        continue;
      }
      const glm::vec3 lit = lit_by_disc(bsdf, in);
      if (largest(lit) > 0.0f) sum += lamp.color * lit * (in.falloff * visibility(i, site, in));
    }
    return sum;
  }

  const SceneView& scene_;
  const Camera& camera_;
  const MaterialPoint<features>& point_;
  Illumination<features, Tracer> light_;
  const float* seen_ = nullptr;
  float sharpest_lobe_ = 1.0f;
};

}  // namespace shadecast
