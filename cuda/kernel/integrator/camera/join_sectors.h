#pragma once

#include "kernel/integrator/camera/sample_bundle.h"

// The shading rate of `baked`. A pixel of 16 samples has four sectors, each with its own shading.
// Most pixels show one smooth piece of a surface, and two shadings or one do for them.

namespace shadecast {

/// How much of a triangle's detail one pixel covers, at the corner where that is most.
class PixelDetail {
 public:
  HOST_DEVICE PixelDetail(const SceneView& scene, const Camera& camera, const Hit& hit)
      : scene_(scene), hit_(hit), triangle_(scene.geometry, hit), at_(triangle_.positions()) {
    const auto depth_of = [&](glm::vec3 p) {
      return glm::dot(p - camera.position, camera.forward);
    };
    const float depth =
        camera.orthographic ? 1.0f : max(depth_of(at_.a), max(depth_of(at_.b), depth_of(at_.c)));
    const glm::vec3 view = camera.orthographic ? camera.forward : at_.a - camera.position;
    const float facing = fabsf(glm::dot(glm::cross(at_.b - at_.a, at_.c - at_.a), view));
    square_width_ = camera.pixel_size.x * camera.pixel_size.y * depth * depth;
    barycentric_area_ = square_width_ * depth / facing;
  }

  /// Whether it covers at most so many of a map's texels.
  HOST_DEVICE bool has_few_texels(const TextureMap& map, float most) const {
    if (!map) return true;
    const glm::mat3x2 m = to_texture(scene_.geometry, map, hit_.primitive);
    const TextureSet& set = scene_.textures;
    const TextureLevel base = set.levels[set.textures[map.texture].first_level];
    const float texels = fabsf(m[0].x * m[1].y - m[0].y * m[1].x) * base.width * base.height;
    return texels * barycentric_area_ <= most;
  }

  /// The same for a material's normal maps.
  HOST_DEVICE bool has_smooth_normals(const Material& material, float most) const {
    return has_few_texels(material.normal_map, most) &&
           has_few_texels(material.coat_normal_map, most);
  }

  /// Whether the smooth normal turns by at most that angle over a pixel's width.
  HOST_DEVICE bool turns_little(float angle) const {
    const Corners normals = triangle_.normals(true);
    const auto is_gentle = [&](glm::vec3 turn, glm::vec3 edge) {
      return glm::dot(turn, turn) * square_width_ <= angle * angle * glm::dot(edge, edge);
    };
    return is_gentle(normals.a - normals.b, at_.a - at_.b) &&
           is_gentle(normals.b - normals.c, at_.b - at_.c) &&
           is_gentle(normals.c - normals.a, at_.c - at_.a);
  }

 private:
  const SceneView& scene_;
  const Hit& hit_;
  PlacedTriangle<traced_features> triangle_;
  Corners at_;
  float square_width_;
  float barycentric_area_;  ///< It is infinite for a triangle that is seen edge on.
};

/// Whether two shadings do for a pixel on this primitive and its neighbours.
HOST_DEVICE inline bool may_shade_by_halves(const SceneView& scene, const Camera& camera,
                                            const Hit& hit) {
  const Material& material = scene.material_of(hit);
  if (material.transmission > 0.0f || scene.geometry.is_sphere(hit.primitive) ||
      is_bevel(scene.geometry, hit)) {
    return false;
  }
  if (!material.normal_map && !material.coat_normal_map) return true;
  return PixelDetail(scene, camera, hit)
      .has_smooth_normals(material, tuning::max_halved_normal_texels);
}

/// Whether a pixel inside a triangle reflects the scene so sharply that the reflection's edges need
/// anti-aliasing. A map often makes a mirror of one pane or puddle in a large triangle.
HOST_DEVICE inline bool is_polished(const SceneView& scene, const Camera& camera, Hit hit,
                                    glm::ivec2 pixel) {
  const Material& material = scene.material_of(hit);
  if (material.model != Model::pbr) return false;
  const glm::vec2 middle = glm::vec2(pixel) + 0.5f;
  locate<traced_features>(scene.geometry, camera, middle, camera.ray_through(middle), 0.0f, hit);
  const PbrInputs in = pbr_inputs<traced_features>(
      material, MapSampler<traced_features, CoarseReader>(scene, {}, hit), {});
  return min(in.roughness, in.clearcoat > 0.0f ? in.clearcoat_roughness : 1.0f) <
         tuning::chain_roughness_high;
}

/// Whether one does for such a pixel, if it lies inside the triangle and is not polished.
HOST_DEVICE inline bool may_shade_once(const SceneView& scene, const Camera& camera,
                                       const Hit& hit) {
  const Material& material = scene.material_of(hit);
  const PixelDetail detail(scene, camera, hit);
  return detail.turns_little(tuning::max_whole_turn) &&
         detail.has_smooth_normals(material, tuning::max_whole_normal_texels) &&
         detail.has_few_texels(material.color_map, tuning::max_whole_color_texels);
}

/// Makes a site that starts with a whole sector stand for `count` samples. A half keeps its place,
/// which lies opposite that of the other half.
HOST_DEVICE inline void widen_site(ShadingSite& site, int count) {
  site.count = count;
  site.weight = static_cast<float>(count);
  if (count == joinable_samples) site.position = glm::vec2(site.pixel()) + 0.5f;
}

/// Takes a pixel's sites in their order, and hands them on to `emit(site)`, joined where they may
/// be.
class SectorJoiner {
 public:
  HOST_DEVICE SectorJoiner(const SceneView& scene, const Camera& camera)
      : scene_(scene), camera_(camera) {}

  template <class Emit>
  HOST_DEVICE void add(const ShadingSite& site, Emit emit) {
    if (held_.count > 0 && may_join(site)) {
      held_.is_planar = held_.is_planar && site.is_planar && held_.hit.same_primitive(site.hit);
      return widen_site(held_, held_.count + sector);
    }
    flush(emit);
    held_ = site;
  }

  /// Call this after the pixel's last site.
  template <class Emit>
  HOST_DEVICE void flush(Emit emit) {
    // Three sectors have waited for the fourth in vain, and go as a half and a quarter.
    const bool has_third = held_.count == 3 * sector;
    if (has_third) widen_site(held_, 2 * sector);
    if (held_.count > 0) emit(held_);
    if (has_third) {
      widen_site(held_, sector);
      held_.sample = 2 * sector;
      held_.position =
          glm::vec2(held_.pixel()) + scene_.pattern.middle_of(held_.sample, held_.samples);
      emit(held_);
    }
    held_.count = 0;
  }

 private:
  static constexpr int sector = max_sharing_samples;

  HOST_DEVICE bool may_join(const ShadingSite& next) const {
    const Hit &own = held_.hit, &other = next.hit;
    if (scene_.image.samples != joinable_samples || next.weight != sector ||
        held_.weight != held_.count || held_.sample % (2 * sector) != 0 ||
        held_.count % sector != 0 || next.sample != held_.sample + held_.count ||
        own.part != other.part || own.back != other.back) {
      return false;
    }
    if (held_.count == sector) {
      return (own.primitive == other.primitive || are_one_piece(scene_, own, other)) &&
             may_shade_by_halves(scene_, camera_, own);
    }
    return held_.is_planar && next.is_planar && own.primitive == other.primitive &&
           (held_.count == 3 * sector || (may_shade_once(scene_, camera_, own) &&
                                          !is_polished(scene_, camera_, own, held_.pixel())));
  }

  const SceneView& scene_;
  const Camera& camera_;
  ShadingSite held_{};  ///< None if its count is 0.
};

}  // namespace shadecast
