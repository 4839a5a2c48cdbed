#pragma once

#include "material/bsdf.h"
#include "material/map_sampler.h"

namespace shadecast {

/// The surface and the material at a hit. Each map is read only when something asks for it.
template <Features features>
struct MaterialPoint {
  const ObjectsView& objects;
  const Hit& hit;
  const Material& material;
  Surface surface;
  MapSampler<features> maps;

  HOST_DEVICE MaterialPoint(const ObjectsView& all, const Ray& ray, const Hit& at)
      : objects(all),
        hit(at),
        material(all.material_of(at)),
        surface(surface_at<features>(all.geometry, ray, at, material.shading != Shading::flat)),
        maps(all, ray, at) {}

  /// For a camera ray, whose maps are filtered over its share of a pixel. One sample a pixel is
  /// not.
  HOST_DEVICE MaterialPoint(const ObjectsView& all, const Ray& ray, const Hit& at,
                            const Camera& camera, int samples)
      : MaterialPoint(all, ray, at) {
    if (samples == 1 || all.textures.textures.empty()) return;
    maps.filter_over(Footprint(camera, ray, at, surface.face_normal, 1.0f / sqrtf(samples)));
  }

  HOST_DEVICE bool is_pbr() const {
    return has(features, feature::pbr) && material.model == Model::pbr;
  }

  HOST_DEVICE glm::vec3 normal() const {
    return is_pbr() ? maps.mapped_normal(material.normal_map, material.normal_scale, surface.normal)
                    : surface.normal;
  }

  HOST_DEVICE glm::vec3 base_color() const {
    const glm::vec4 tint = material.color * maps.vertex_color();
    return material.albedo_from_ramp ? tint : tint * maps.color(material.color_map);
  }

  HOST_DEVICE glm::vec3 emission() const {
    return material.emission * glm::vec3(maps.color(material.emission_map));
  }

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

  HOST_DEVICE Bsdf bsdf() const {
    const Material& m = material;
    const glm::vec3 base = base_color();
    Bsdf bsdf;
    if (m.specular_glossiness) {
      const glm::vec4 texel = maps.color(m.specular_map);
      const glm::vec3 specular = m.specular * glm::vec3(texel);
      bsdf = {base, specular, largest(specular), 1.0f - (1.0f - m.roughness) * texel.a};
    } else {
      constexpr float dielectric = 0.04f;  // An index of refraction of 1.5.
      const float metallic = m.metallic * maps.number(m.metallic_map);
      bsdf = {base * (1.0f - metallic), glm::mix(glm::vec3(dielectric), base, metallic), dielectric,
              m.roughness * maps.number(m.roughness_map)};
    }
    if (m.coat == 0.0f && largest(m.sheen) == 0.0f) return bsdf;
    bsdf.sheen = m.sheen * glm::vec3(maps.color(m.sheen_map));
    bsdf.sheen_roughness =
        greater(m.sheen_roughness * maps.number(m.sheen_roughness_map), smoothest_sheen);
    bsdf.clearcoat = m.coat * maps.number(m.coat_map);
    bsdf.clearcoat_roughness = m.coat_roughness * maps.number(m.coat_roughness_map);
    bsdf.clearcoat_normal =
        maps.mapped_normal(m.coat_normal_map, m.coat_normal_scale, surface.normal);
    return bsdf;
  }
};

}  // namespace shadecast
