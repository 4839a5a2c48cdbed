#pragma once

#include "kernel/integrator/apply_model.h"
#include "kernel/integrator/ground.h"
#include "kernel/integrator/shade_direct.h"

// The shade stage for one point whose rays have come back. It chooses among the integrators' terms.

namespace shadecast {

/// The `Batch` of apply_model.h for a single point.
struct OnePoint {
  template <class T>
  struct Lanes {
    T value;

    HOST_DEVICE const T& get(int) const { return value; }
    HOST_DEVICE void set(int, const T& to) { value = to; }
  };

  const float* lamp_visibility;

  template <class Body>
  HOST_DEVICE_INLINED void for_each(const Body& body) const {
    body(0);
  }
  template <class Test>
  HOST_DEVICE bool any(const Test& test) const {
    return test(0);
  }
  template <class Value, class Body>
  HOST_DEVICE_INLINED void specialise(Value value, const Body& body) const {
    body(value);
  }
  HOST_DEVICE Lanes<float> visibility(std::size_t lamp) const { return {lamp_visibility[lamp]}; }
};

/// The rays that a site spends on a lamp, by its number. `baked` is null under other integrators.
template <Features features>
HOST_DEVICE LampRays plan_lamp_rays(const SceneView& scene, const Camera& camera,
                                    const ShadingSite& site, const Surface& surface,
                                    std::size_t index, bool lit_from_behind,
                                    const BakedLight* baked) {
  if (has(features, feature::traced) && baked != nullptr) {
    return baked_lamp_rays(scene, camera, site, surface, index, lit_from_behind, *baked);
  }
  return lamp_rays<features>(scene, camera, site, surface, scene.lights[index], lit_from_behind);
}

/// Whether a lamp's shadow shows on a material.
HOST_DEVICE inline bool takes_shadow(const Material& material, const Light& lamp) {
  return lamp.shadows && material.model != Model::unlit &&
         (is_attenuated(material.model) || lamp.from_sky);
}

/// The G of the classic models and of users' shaders: the irradiance over pi from all but the
/// lamps.
template <Features features>
HOST_DEVICE glm::vec3 ambient_irradiance(const SceneView& scene, const Illumination& light,
                                         glm::vec3 smooth_normal, glm::vec3 normal) {
  if (is_traced<features>(scene) && light.baked == nullptr) return light.irradiance;
  const EnvironmentView& environment = scene.environment;
  const glm::vec3 sky =
      has(features, feature::pbr) ? environment.sky(normal, 1.0f) : environment.ambient;
  if (is_traced<features>(scene)) {
    return BakedAmbient{*light.baked, smooth_normal}.irradiance(sky, normal);
  }
  return DirectAmbient{light.open}.irradiance(sky, normal);
}

/// The most that a sample may add to its pixel.
template <Features features>
HOST_DEVICE glm::vec3 clamped(const SceneView& scene, glm::vec3 light) {
  const float most = has(features, feature::tone_map) ? scene.image.brightest_sample : 1.0f;
  const auto one = [=](float c) { return min(max(c, 0.0f), most); };
  return {one(light.r), one(light.g), one(light.b)};
}

template <Features features, class Ambient>
HOST_DEVICE_INLINED void shade_pbr_point(const SceneView& scene, const Camera& camera,
                                         const OnePoint& batch, const Bsdf& bsdf,
                                         const Ambient& ambient, float min_fork,
                                         ShadingPoints<OnePoint>& points, Shaded& shaded) {
  PbrPoints<OnePoint, Ambient> pbr{{bsdf}, {ambient}, {min_fork}};
  PbrShading<features, OnePoint, Ambient>(scene, camera, batch, pbr, points).shade();
  shaded.specular = pbr.specular.value;
  if constexpr (Ambient::is_baked) {
    shaded.glossy[0] = pbr.glossy[0].value;
    shaded.glossy[1] = pbr.glossy[1].value;
  }
}

/// `vertex` shading evaluates the model at the triangle's corners, with the point's own maps and
/// shadows.
template <Features features>
HOST_DEVICE_INLINED Shaded shade_point(const SceneView& scene, const Camera& camera,
                                       const MaterialPoint<features>& point, glm::vec3 to_eye,
                                       const Illumination& light, float min_fork) {
  const Hit& hit = point.hit;
  const glm::vec3 emission = point.emission();
  if (point.material.model == Model::unlit) return {emission + point.albedo(to_eye)};
  Shaded shaded{glm::vec3(0.0f)};
  const OnePoint batch{light.visibility};
  const bool at_corners = has(features, feature::corners) &&
                          point.material.shading == Shading::vertex &&
                          !scene.geometry.is_sphere(hit.primitive);
  for (int i = 0; i < (at_corners ? 3 : 1); ++i) {
    // The emission counts from the start, since a brighter point takes fewer glossy rays.
    ShadingPoints<OnePoint> points{{point.surface}, {to_eye}, {emission}};
    Surface& site = points.surface.value;
    float weight = 1.0f;
    if (at_corners) {
      const PlacedTriangle<features> triangle(scene.geometry, hit);
      const glm::uvec3 corners = triangle.corners();
      const std::uint32_t vertex = i == 0 ? corners.x : i == 1 ? corners.y : corners.z;
      site.position = triangle.position(vertex);
      site.normal = triangle.normal(vertex) * (hit.back ? -1.0f : 1.0f);
      points.to_eye.value = to_eye = camera.to_eye(site.position);
      weight = i == 0 ? 1.0f - hit.u - hit.v : i == 1 ? hit.u : hit.v;
    }
    if (point.is_pbr()) {
      PbrInputs inputs = point.pbr_inputs();
      if (at_corners) inputs.normal = site.normal;
      const Bsdf bsdf(inputs, site, hit.back, to_eye);
      if (is_traced<features>(scene)) {
        shade_pbr_point<features>(scene, camera, batch, bsdf,
                                  BakedAmbient{*light.baked, point.surface.normal}, min_fork,
                                  points, shaded);
      } else {
        shade_pbr_point<features>(scene, camera, batch, bsdf,
                                  DirectAmbient{light.open * point.occlusion()}, min_fork, points,
                                  shaded);
      }
    } else {
      if (!at_corners) site.normal = point.normal();
      const Reflectance at = point.with_ramps(point.reflectance(), site.normal, to_eye);
      points.add(0, at.albedo * ambient_irradiance<features>(scene, light, point.surface.normal,
                                                             site.normal));
      shade_classic<features>(scene, camera, batch, point.material.model, {at}, points);
    }
    shaded.radiance += weight * points.radiance.value;
  }
  // One corner's reflections cannot correct the mean of all three.
  if (has(features, feature::traced) && at_corners) {
    shaded.glossy[0].rays = 0.0f;
    if (shaded.glossy[1].ior == 0.0f) shaded.glossy[1].rays = 0.0f;
  }
  return shaded;
}

}  // namespace shadecast
