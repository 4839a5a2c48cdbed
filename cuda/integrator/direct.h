#pragma once

#include "integrator/visibility.h"
#include "material/lighting.h"

namespace shadecast {

/// Lights one hit.
template <Features features, class Tracer>
class HitShader {
 public:
  HOST_DEVICE HitShader(const SceneView& scene, const Tracer& tracer, const Camera& camera,
                        const Ray& ray, const Hit& hit)
      : scene_(scene),
        tracer_(tracer),
        camera_(camera),
        hit_(hit),
        material_(scene.material_of(hit.primitive)),
        surface_(surface_at(scene.geometry, ray, hit, material_.shading)),
        maps_(scene, ray, hit) {
    maps_.filter_for(camera, surface_.face_normal);
  }

  HOST_DEVICE glm::vec3 normal() const {
    return is_pbr()
               ? maps_.mapped_normal(material_.normal_map, material_.normal_scale, surface_.normal)
               : surface_.normal;
  }

  HOST_DEVICE glm::vec3 albedo() const {
    return with_ramps({surface_color()}, surface_.normal, camera_.to_eye(surface_.position)).albedo;
  }

  /// Unclamped.
  HOST_DEVICE glm::vec3 color(SampleIndex at) const {
    const Reflectance base = reflectance();
    const glm::vec3 shading_normal = normal();
    const float open = ambient_share(at);
    glm::vec3 sum = material_.emission * glm::vec3(maps_.color(material_.emission_map));
    for (int i = 0; i < site_count(); ++i) {
      const Site site = site_at(i, shading_normal);
      const Reflectance lit = with_ramps(base, site.normal, site.to_eye);
      sum +=
          site.weight * (material_.model == Model::unlit ? lit.albedo : open * ambient(lit, site));
    }
    if (material_.model == Model::unlit) return sum;
    for (std::size_t i = 0; i < scene_.lights.size(); ++i) {
      sum += from_light(scene_.lights[i], base, shading_normal);
    }
    return sum;
  }

 private:
  /// A place where the model is evaluated: the hit, or with vertex shading each corner.
  struct Site {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec3 to_eye;
    float weight;
  };

  HOST_DEVICE bool is_pbr() const {
    return features == Features::all && material_.model == Model::pbr;
  }

  HOST_DEVICE int site_count() const {
    const bool corners =
        material_.shading == Shading::vertex && !scene_.geometry.is_sphere(hit_.primitive);
    return corners ? 3 : 1;
  }

  HOST_DEVICE Site site_at(int index, glm::vec3 shading_normal) const {
    if (site_count() == 1) {
      return {surface_.position, shading_normal, camera_.to_eye(surface_.position), 1.0f};
    }
    const GeometryView& geometry = scene_.geometry;
    const glm::uvec3 corners = geometry.triangles[hit_.primitive].corners;
    const std::uint32_t vertex = index == 0 ? corners.x : index == 1 ? corners.y : corners.z;
    const glm::vec3 weights = corner_weights(hit_);
    return {geometry.positions[vertex], geometry.normals[vertex] * (hit_.back ? -1.0f : 1.0f),
            camera_.to_eye(geometry.positions[vertex]),
            index == 0   ? weights.x
            : index == 1 ? weights.y
                         : weights.z};
  }

  HOST_DEVICE glm::vec3 surface_color() const {
    const glm::vec4 tint = material_.color * maps_.vertex_color();
    return material_.albedo_from_ramp ? tint : tint * maps_.color(material_.color_map);
  }

  HOST_DEVICE Reflectance reflectance() const {
    const glm::vec4 specular = maps_.color(material_.specular_map);
    Reflectance at{surface_color(), material_.specular * glm::vec3(specular), material_.shininess};
    if (!is_pbr()) return at;
    at.facets =
        material_.specular_glossiness
            ? from_specular(at.albedo, at.specular, (1.0f - material_.roughness) * specular.a)
            : from_metallic(at.albedo, material_.metallic * maps_.number(material_.metallic_map),
                            material_.roughness * maps_.number(material_.roughness_map));
    if (material_.coat == 0.0f && largest(material_.sheen) == 0.0f) return at;
    at.finish = {material_.sheen * glm::vec3(maps_.color(material_.sheen_map)),
                 greater(material_.sheen_roughness * maps_.number(material_.sheen_roughness_map),
                         smoothest_sheen),
                 material_.coat * maps_.number(material_.coat_map),
                 material_.coat_roughness * maps_.number(material_.coat_roughness_map),
                 maps_.mapped_normal(material_.coat_normal_map, material_.coat_normal_scale,
                                     surface_.normal)};
    return at;
  }

  HOST_DEVICE Reflectance with_ramps(Reflectance at, glm::vec3 normal, glm::vec3 to_eye) const {
    if (!material_.ramp) return at;
    const auto ramp = [&](float h) {
      return glm::vec3(scene_.textures.sample_level(material_.ramp, 0, {h, h}));
    };
    at.ramp = ramp(ramp_position(normal, to_eye));
    if (material_.albedo_from_ramp) at.albedo *= ramp(facing(normal, to_eye));
    return at;
  }

  /// What the occlusion map and ambient occlusion leave of the ambient light.
  HOST_DEVICE float ambient_share(SampleIndex at) const {
    float share = 1.0f;
    if constexpr (features == Features::all) {
      if (is_pbr()) {
        share = glm::mix(1.0f, maps_.number(material_.occlusion_map), material_.occlusion_strength);
      }
      const int rays = scene_.surroundings.occlusion_rays;
      if (rays > 0 && material_.model != Model::unlit) {
        share *= openness(scene_, tracer_, hit_, surface_, at, rays);
      }
    }
    return share;
  }

  HOST_DEVICE glm::vec3 surroundings(glm::vec3 direction, float roughness) const {
    const Surroundings& around = scene_.surroundings;
    if (features == Features::all && !scene_.panorama.levels.empty()) {
      return around.panorama_tint *
             scene_.panorama.sample(around.to_panorama * direction, roughness);
    }
    if (!is_pbr()) return around.ambient;
    if (around.studio_follows_camera) direction = camera_.to_camera(direction);
    return around.ambient * studio(direction, roughness);
  }

  HOST_DEVICE glm::vec3 ambient(const Reflectance& at, const Site& site) const {
    const glm::vec3 irradiance = surroundings(site.normal, 1.0f);
    if (!is_pbr()) return at.albedo * irradiance;
    const float nv = saturated(glm::dot(site.normal, site.to_eye));
    const glm::vec3 base = pbr_ambient(at.facets, nv, irradiance,
                                       mirrored(site.normal, site.to_eye, at.facets.roughness));
    const Finish& finish = at.finish;
    if (finish.is_bare()) return base;
    return finished(finish, site.normal, site.to_eye, base,
                    irradiance * sheen_albedo(finish.sheen_roughness, nv),
                    mirrored(finish.coat_normal, site.to_eye, finish.coat_roughness));
  }

  /// A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers
  /// 2014).
  HOST_DEVICE glm::vec3 mirrored(glm::vec3 normal, glm::vec3 to_eye, float roughness) const {
    const glm::vec3 lobe = glm::mix(glm::reflect(-to_eye, normal), normal, roughness * roughness);
    return surroundings(unit_or(lobe, normal), roughness);
  }

  HOST_DEVICE glm::vec3 from_light(const Light& light, const Reflectance& base,
                                   glm::vec3 shading_normal) const {
    // Ruling `pbr` out by name lets the compiler drop it from the plain variant.
    const Model model = material_.model;
    if (features == Features::plain && model == Model::pbr) return glm::vec3(0.0f);
    glm::vec3 sum(0.0f);
    for (int i = 0; i < site_count(); ++i) {
      const Site site = site_at(i, shading_normal);
      const Incidence in = incidence(light, camera_, site.position);
      sum += site.weight * (is_attenuated(model) ? in.falloff : 1.0f) *
             reflected(model, with_ramps(base, site.normal, site.to_eye), site.normal, in.to_light,
                       site.to_eye);
    }
    sum *= light.color;
    if (!light.shadows || !is_attenuated(model) || largest(sum) <= 0.0f) return sum;
    const Incidence in = incidence(light, camera_, surface_.position);
    if (past_terminator(surface_, in.to_light)) return glm::vec3(0.0f);
    const Ray ray = ray_from(scene_, hit_, surface_, in.to_light, in.distance);
    return sum * transmittance<features>(scene_, tracer_, ray, hit_.primitive);
  }

  const SceneView& scene_;
  const Tracer& tracer_;
  const Camera& camera_;
  const Hit& hit_;
  const Material& material_;
  Surface surface_;
  MapSampler maps_;
};

}  // namespace shadecast
