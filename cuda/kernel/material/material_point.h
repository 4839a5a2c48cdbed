#pragma once

#include "kernel/material/bsdf.h"
#include "kernel/material/map_sampler.h"
#include "kernel/scene/variants.h"

namespace shadecast {

// `Maps` is a `MapSampler`, or anything else with its members.

template <class Maps>
HOST_DEVICE glm::vec3 base_color(const Material& material, const Maps& maps) {
  const glm::vec4 tint = material.color * maps.vertex_color();
  return material.albedo_from_ramp ? tint : tint * maps.color(material.color_map);
}

template <class Maps>
HOST_DEVICE glm::vec3 emission(const Material& material, const Maps& maps) {
  return material.emission * glm::vec3(maps.color(material.emission_map));
}

/// `normal` is the smooth surface's.
template <Features features, class Maps>
HOST_DEVICE PbrInputs pbr_inputs(const Material& m, const Maps& maps, glm::vec3 normal) {
  PbrInputs in{base_color(m, maps), maps.mapped_normal(m.normal_map, m.normal_scale, normal)};
  if (m.specular_glossiness) {
    const glm::vec4 texel = maps.color(m.specular_map);
    // At so high an index Fresnel's curve is flat. Glass must keep an index that lets light in.
    if (m.even_reflectance && m.transmission == 0.0f) in.ior = 100.0f;
    in.specular_color = m.specular * glm::vec3(texel) / f0_from_ior(in.ior);
    in.roughness = 1.0f - (1.0f - m.roughness) * texel.a;
  } else {
    const glm::vec2 mapped = m.metallic != 0.0f ? maps.numbers(m.metallic_map, m.roughness_map)
                                                : glm::vec2(0.0f, maps.number(m.roughness_map));
    in.metallic = m.metallic * mapped.x;
    in.roughness = m.roughness * mapped.y;
    in.ior = m.ior;
    in.specular = m.specular_strength * maps.number(m.specular_strength_map);
    in.specular_color = m.specular_tint * glm::vec3(maps.color(m.specular_tint_map));
  }
  if (has(features, feature::glass) && m.transmission > 0.0f) {
    in.transmission = m.transmission * maps.number(m.transmission_map);
  }
  if (largest(m.sheen) > 0.0f) {
    in.sheen = m.sheen * glm::vec3(maps.color(m.sheen_map));
    in.sheen_roughness = m.sheen_roughness * maps.number(m.sheen_roughness_map);
  }
  if (m.coat > 0.0f) {
    in.clearcoat = m.coat * maps.number(m.coat_map);
    in.clearcoat_roughness = m.coat_roughness * maps.number(m.coat_roughness_map);
    in.clearcoat_normal = maps.mapped_normal(m.coat_normal_map, m.coat_normal_scale, normal);
  }
  return in;
}

/// The surface and the material at a hit. Each map is read only when something asks for it.
template <Features features, class Reader = DefaultReader<features>>
struct MaterialPoint {
  const ObjectsView& objects;
  const Hit& hit;
  const Material& material;
  Surface surface;
  MapSampler<features, Reader> maps;

  HOST_DEVICE MaterialPoint(const ObjectsView& all, const Ray& ray, const Hit& at)
      : objects(all),
        hit(at),
        material(all.material_of(at)),
        surface(surface_at<features>(all.geometry, ray, at, material.shading != Shading::flat)),
        maps(all, ray, at) {}

  /// For a camera ray.
  HOST_DEVICE MaterialPoint(const ObjectsView& all, const Ray& ray, const Hit& at,
                            const Camera& camera, FilterWidth width)
      : MaterialPoint(all, ray, at) {
    if (width.pixels == 0.0f || all.textures.textures.empty()) return;
    maps.filter_over(Footprint(camera, ray, at, surface.face_normal, width.pixels));
  }

  /// For a caller that has worked those out.
  HOST_DEVICE MaterialPoint(const ObjectsView& all, const Ray& ray, const Hit& at,
                            const Surface& shape, const MapSpot& spot)
      : objects(all),
        hit(at),
        material(all.material_of(at)),
        surface(shape),
        maps(all, ray, at, spot) {}

  HOST_DEVICE bool is_pbr() const {
    return has(features, feature::pbr) && material.model == Model::pbr;
  }

  HOST_DEVICE glm::vec3 normal() const {
    if (!has(features, feature::pbr)) return surface.normal;
    return maps.mapped_normal(material.normal_map, material.normal_scale, surface.normal);
  }

  HOST_DEVICE glm::vec3 base_color() const { return shadecast::base_color(material, maps); }
  HOST_DEVICE glm::vec3 emission() const { return shadecast::emission(material, maps); }

  /// What the occlusion map leaves of the ambient light.
  HOST_DEVICE float occlusion() const {
    if (!is_pbr()) return 1.0f;
    return glm::mix(1.0f, maps.number(material.occlusion_map), material.occlusion_strength);
  }

  /// For the classic models, before their ramps.
  HOST_DEVICE Reflectance reflectance() const {
    return {base_color(), material.specular * glm::vec3(maps.color(material.specular_map)),
            material.shininess};
  }

  HOST_DEVICE Reflectance with_ramps(Reflectance at, glm::vec3 normal, glm::vec3 to_eye) const {
    if (!material.ramp) return at;
    const auto ramp = [&](float h) {
      return glm::vec3(objects.textures.sample(material.ramp, {h, h}));
    };
    at.ramp = ramp(ramp_position(normal, to_eye));
    if (material.albedo_from_ramp) at.albedo *= ramp(facing(normal, to_eye));
    return at;
  }

  HOST_DEVICE glm::vec3 albedo(glm::vec3 to_eye) const {
    return with_ramps({base_color()}, surface.normal, to_eye).albedo;
  }

  HOST_DEVICE PbrInputs pbr_inputs() const {
    return shadecast::pbr_inputs<features>(material, maps, surface.normal);
  }

  /// For light that bounces here. The classic models scatter it as Lambert's does.
  HOST_DEVICE_APART Bsdf bsdf(glm::vec3 to_eye, float min_roughness = 0.0f) const {
    if (is_pbr()) return {pbr_inputs(), surface, hit.back, to_eye, min_roughness};
    Bsdf matte(albedo(to_eye), surface, to_eye);
    matte.normal = normal();
    return matte;
  }
};

using CoarsePoint = MaterialPoint<traced_features, CoarseReader>;

/// The classic models are Lambert's to light that bounces.
HOST_DEVICE inline PbrInputs coarse_inputs(const CoarsePoint& point, glm::vec3 to_eye) {
  if (point.is_pbr()) return point.pbr_inputs();
  return {.color = point.albedo(to_eye), .normal = point.surface.normal, .specular = 0.0f};
}

}  // namespace shadecast
