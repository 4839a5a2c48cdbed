#pragma once

#include "integrator/visibility.h"
#include "material/material_point.h"

namespace shadecast {

/// Lights one point with the lamps that it sees, and with the environment as ambient light.
template <Features features, class Tracer>
class DirectLight {
 public:
  HOST_DEVICE DirectLight(const SceneView& scene, const Tracer& tracer, const Camera& camera,
                          const MaterialPoint<features>& point, SampleIndex at)
      : scene_(scene), tracer_(tracer), camera_(camera), point_(point), at_(at) {}

  /// Unclamped.
  HOST_DEVICE glm::vec3 color() const {
    const Model model = point_.material.model;
    Reflectance classic;
    Bsdf bsdf;
    if (point_.is_pbr()) {
      bsdf = point_.bsdf();
    } else {
      classic = point_.reflectance();
    }
    const glm::vec3 normal = point_.normal();

    glm::vec3 sum = over_sites(normal, [&](const Site& site) {
      if (point_.is_pbr()) {
        return bsdf.under(site.normal, site.to_eye,
                          [&](glm::vec3 way, float roughness) { return around(way, roughness); });
      }
      const glm::vec3 albedo = point_.with_ramps(classic, site.normal, site.to_eye).albedo;
      return model == Model::unlit ? albedo : albedo * around(site.normal, 1.0f);
    });
    if (model == Model::unlit) return sum + point_.emission();
    sum = sum * ambient_share() + point_.emission();

    for (std::size_t i = 0; i < scene_.lights.size(); ++i) {
      const Light& light = scene_.lights[i];
      const glm::vec3 lit =
          light.color * over_sites(normal, [&](const Site& site) {
            const Incidence in = incidence(light, camera_, site.position);
            return (is_attenuated(model) ? in.falloff : 1.0f) *
                   (point_.is_pbr()
                        ? bsdf.evaluate(site.normal, in.to_light, site.to_eye)
                        : reflected(model, point_.with_ramps(classic, site.normal, site.to_eye),
                                    site.normal, in.to_light, site.to_eye));
          });
      const bool shadowed = light.shadows && is_attenuated(model) && largest(lit) > 0.0f;
      sum += shadowed ? lit * lamp_visibility<features>(
                                  scene_, tracer_, point_.hit, point_.surface,
                                  incidence(light, camera_, point_.surface.position))
                      : lit;
    }
    return sum;
  }

 private:
  /// A place where the model is evaluated: the hit, or with vertex shading each corner.
  struct Site {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec3 to_eye;
  };

  template <class Evaluate>
  HOST_DEVICE glm::vec3 over_sites(glm::vec3 normal, Evaluate evaluate) const {
    const Hit& hit = point_.hit;
    const bool at_corners =
        point_.material.shading == Shading::vertex && !scene_.geometry.is_sphere(hit.primitive);
    glm::vec3 sum(0.0f);
    for (int i = 0; i < (at_corners ? 3 : 1); ++i) {
      Site site{point_.surface.position, normal};
      float weight = 1.0f;
      if (at_corners) {
        const PlacedTriangle<features> triangle(scene_.geometry, hit);
        const glm::uvec3 corners = triangle.corners();
        const std::uint32_t vertex = i == 0 ? corners.x : i == 1 ? corners.y : corners.z;
        site = {triangle.position(vertex), triangle.normal(vertex) * (hit.back ? -1.0f : 1.0f)};
        weight = i == 0 ? 1.0f - hit.u - hit.v : i == 1 ? hit.u : hit.v;
      }
      site.to_eye = camera_.to_eye(site.position);
      sum += weight * evaluate(site);
    }
    return sum;
  }

  /// What the occlusion map and ambient occlusion leave of the ambient light.
  HOST_DEVICE float ambient_share() const {
    const int rays = scene_.occlusion.rays;
    if (!has(features, feature::occlusion) || rays == 0) return point_.occlusion();
    return point_.occlusion() *
           ambient_occlusion<features>(scene_, tracer_, point_.hit, point_.surface, at_, rays);
  }

  HOST_DEVICE glm::vec3 around(glm::vec3 direction, float roughness) const {
    const EnvironmentView& environment = scene_.environment;
    if (has(features, feature::pbr) && environment.has_panorama()) {
      return environment.panorama(direction, roughness);
    }
    return point_.is_pbr() ? environment.in_studio(camera_, direction, roughness)
                           : environment.ambient;
  }

  const SceneView& scene_;
  const Tracer& tracer_;
  const Camera& camera_;
  const MaterialPoint<features>& point_;
  SampleIndex at_;
};

}  // namespace shadecast
