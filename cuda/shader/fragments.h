#pragma once

#include "integrator/pixel.h"
#include "shader/unity_space.h"

// integrator/pixel.h for scenes with users' shaders. A GPU runs those as kernels of their own, so a
// sample's walk through its layers can stop at a fragment, and go on when that has been shaded.

namespace shadecast {

/// One ray's layers so far: it sees sum + through * (what lies behind them). For `shader_normal`
/// it ends at the first solid hit, with the normal in `sum`.
struct Walk {
  Hit hit;
  glm::vec3 sum{0.0f};
  glm::vec3 through{1.0f};
  int layers = 0;
  std::uint32_t hidden_part = Hit::none;

  HOST_DEVICE bool ended() const { return largest(absolute(through)) <= negligible; }

  HOST_DEVICE void add(int quantity, glm::vec3 color, glm::vec3 passed) {
    if (quantity != shader_normal) {
      sum += through * color;
      through *= passed;
    } else if (passed.x + passed.y + passed.z <= 3 * 0.5f) {
      sum = color;
      through = glm::vec3(0.0f);
    }
  }

  /// Adds a layer of straight colour.
  HOST_DEVICE void cover(int quantity, glm::vec3 color, glm::vec3 alpha) {
    add(quantity, quantity == shader_normal ? color : color * alpha, 1.0f - alpha);
  }

  HOST_DEVICE void add(int quantity, const ShaderFragment& shaded) {
    const glm::vec3 color(shaded.color[0], shaded.color[1], shaded.color[2]);
    const glm::vec3 passed(shaded.through[0], shaded.through[1], shaded.through[2]);
    quantity == shader_color ? add(quantity, color, passed)
                             : cover(quantity, color, saturated(1.0f - passed));
  }

  /// Premultiplied, over the background. Light that was added to nothing gets the least alpha that
  /// can hold it.
  HOST_DEVICE glm::vec4 over(glm::vec4 background) const {
    const glm::vec3 color = saturated(sum + through * glm::vec3(background) * background.a);
    const float uncovered = (through.x + through.y + through.z) / 3.0f * (1.0f - background.a);
    return {color, saturated(greater(1.0f - uncovered, largest(color)))};
  }
};

/// Takes one sample's walk from layer to layer.
template <class Tracer>
class Walker {
 public:
  HOST_DEVICE Walker(const SceneView& scene, const ShaderArrays& shaders, const Tracer& tracer,
                     const Camera& camera, int view, int quantity, SampleIndex at)
      : scene_(scene),
        shaders_(shaders),
        tracer_(tracer),
        camera_(camera),
        view_(view),
        quantity_(quantity),
        at_(at),
        position_(glm::vec2(at.x, at.y) +
                  (quantity == shader_normal
                       ? glm::vec2(0.5f)
                       : sample_offset(at.sample, scene.image.samples, scene.image.lattice_step))),
        ray_(camera.ray_through(position_)) {}

  /// Goes on to the next hit of a user's shader and describes it, or returns false at the end.
  HOST_DEVICE bool advance(Walk& walk, ShaderFragment& fragment, ShaderReach* reaches) const {
    while (!walk.ended() && walk.layers < max_layers) {
      walk.hit = walk.layers++ == 0 ? tracer_.primary(ray_, at_.sample)
                                    : next_layer(scene_, tracer_, ray_, walk.hit);
      if (!walk.hit) {
        add_ground(walk);
        break;
      }
      const std::uint32_t part = scene_.geometry.part_of(walk.hit.primitive);
      const ShaderMaterial& material = shaders_.materials[scene_.part_materials[part]];
      if (material.program < 0) {
        add_built_in(walk);
      } else if (part != walk.hidden_part &&
                 (walk.hit.back ? material.traits.draws_back : material.traits.draws_front)) {
        if (material.traits.hides_own_layers) walk.hidden_part = part;
        describe(walk.hit, part, material, fragment);
        if (quantity_ == shader_color) light(walk.hit, material.traits, fragment, reaches);
        if (quantity_ != shader_color) leave_unlit(walk.hit, fragment, reaches);
        return true;
      }
    }
    return false;
  }

 private:
  using BuiltIn = HitShader<Features::all, Tracer>;

  HOST_DEVICE static void put(glm::vec3 from, float (&to)[3]) {
    to[0] = from.x;
    to[1] = from.y;
    to[2] = from.z;
  }

  HOST_DEVICE glm::vec3 albedo_or_normal(const BuiltIn& shader) const {
    return quantity_ == shader_albedo ? saturated(shader.albedo()) : shader.normal();
  }

  HOST_DEVICE void add_built_in(Walk& walk) const {
    const float alpha = opacity(scene_, ray_, walk.hit);
    if (alpha <= 0.0f) return;
    walk.hit = front_of_sheet(scene_, tracer_, ray_, walk.hit);
    const BuiltIn shader(scene_, tracer_, camera_, ray_, walk.hit);
    walk.cover(quantity_,
               quantity_ == shader_color ? saturated(shader.color(at_)) : albedo_or_normal(shader),
               glm::vec3(alpha));
  }

  HOST_DEVICE void add_ground(Walk& walk) const {
    if (quantity_ != shader_color || scene_.surroundings.ground_opacity <= 0.0f) return;
    walk.through *= 1.0f - ground_shadow(scene_, tracer_, camera_, ray_, at_);
  }

  HOST_DEVICE void describe(const Hit& hit, std::uint32_t part, const ShaderMaterial& material,
                            ShaderFragment& fragment) const {
    const GeometryView& geometry = scene_.geometry;
    const float depth = hit.distance * glm::dot(ray_.direction, camera_.forward);
    fragment.program = material.program;
    fragment.first_value = material.first_value;
    fragment.part = part;
    fragment.view = view_;
    fragment.back = hit.back;
    fragment.on_sphere = geometry.is_sphere(hit.primitive);
    fragment.pixel[0] = position_.x;
    fragment.pixel[1] = scene_.image.height - position_.y;
    fragment.depth = (depth + camera_.skipped_depth) * scene_.image.depth_scale;
    fragment.openness = 1.0f;
    if (fragment.on_sphere) {
      fragment.corners[0] = geometry.sphere_index(hit.primitive);
      put(sphere_normal(geometry.spheres[fragment.corners[0]], ray_, hit), fragment.lanes[0]);
    } else {
      const glm::uvec3 corners = geometry.triangles[hit.primitive].corners;
      fragment.corners[0] = corners.x;
      fragment.corners[1] = corners.y;
      fragment.corners[2] = corners.z;
      put({hit.u, hit.v, 0.0f}, fragment.lanes[0]);
    }
    if (material.traits.has_derivatives) describe_neighbours(hit, depth, fragment);
  }

  /// Carries a step of one pixel along the ray to the tangent plane (Igehy 1999).
  HOST_DEVICE void describe_neighbours(const Hit& hit, float depth,
                                       ShaderFragment& fragment) const {
    const GeometryView& geometry = scene_.geometry;
    const glm::vec3 normal = surface_at(geometry, ray_, hit, Shading::flat).face_normal;
    const glm::vec2 size = camera_.pixel_size * (camera_.orthographic ? 1.0f : depth);
    // The bound keeps the step finite on a silhouette.
    const glm::vec3 slide = ray_.direction / lesser(glm::dot(ray_.direction, normal), -1e-3f);
    for (int lane = 1; lane < 3; ++lane) {
      const glm::vec3 aside = lane == 1 ? size.x * camera_.right : size.y * camera_.up;
      const glm::vec3 step = aside - slide * glm::dot(aside, normal);
      if (fragment.on_sphere) {
        const float radius = geometry.spheres[fragment.corners[0]].radius;
        put(unit((hit.back ? -normal : normal) + step / radius), fragment.lanes[lane]);
        continue;
      }
      const glm::vec3 corner = geometry.positions[fragment.corners[0]];
      const glm::vec3 first = geometry.positions[fragment.corners[1]] - corner;
      const glm::vec3 second = geometry.positions[fragment.corners[2]] - corner;
      const glm::vec3 area = glm::cross(first, second);
      const glm::vec3 scaled = area / greater(glm::dot(area, area), 1e-36f);
      put({hit.u + glm::dot(step, glm::cross(second, scaled)),
           hit.v + glm::dot(step, glm::cross(scaled, first)), 0.0f},
          fragment.lanes[lane]);
    }
  }

  HOST_DEVICE int reach_count(const ShaderTraits& traits) const {
    if (!traits.reads_reach) return 0;
    return traits.has_add_pass ? static_cast<int>(shaders_.light_sources.size()) : 1;
  }

  HOST_DEVICE void light(const Hit& hit, const ShaderTraits& traits, ShaderFragment& fragment,
                         ShaderReach* reaches) const {
    const int rays = scene_.surroundings.occlusion_rays;
    if (rays == 0 && !traits.reads_reach) return;
    const Surface surface = surface_at(scene_.geometry, ray_, hit, Shading::pixel);
    if (rays > 0) fragment.openness = openness(scene_, tracer_, hit, surface, at_, rays);
    for (int i = 0; i < reach_count(traits); ++i) {
      reaches[i] = {1.0f, 1.0f};
      if (shaders_.light_sources[i] < 0) continue;
      const Light& source = scene_.lights[shaders_.light_sources[i]];
      const Incidence in = incidence(source, camera_, surface.position);
      reaches[i].falloff = in.falloff;
      if (!source.shadows || in.falloff <= 0.0f) continue;
      const Ray ray = ray_from(scene_, hit, surface, in.to_light, in.distance);
      reaches[i].shadow = past_terminator(surface, in.to_light)
                              ? 0.0f
                              : transmittance<Features::all>(scene_, tracer_, ray, hit.primitive);
    }
  }

  HOST_DEVICE void leave_unlit(const Hit& hit, ShaderFragment& fragment,
                               ShaderReach* reaches) const {
    put(albedo_or_normal(BuiltIn(scene_, tracer_, camera_, ray_, hit)), fragment.color);
    for (std::size_t i = 0; i < shaders_.light_sources.size(); ++i) reaches[i] = {1.0f, 1.0f};
  }

  const SceneView& scene_;
  const ShaderArrays& shaders_;
  const Tracer& tracer_;
  const Camera& camera_;
  int view_;
  int quantity_;
  SampleIndex at_;
  glm::vec2 position_;
  Ray ray_;
};

/// The pixel whose sample `i` ended as `walk_of(i)`. The albedo pass has no background.
template <class WalkOf>
HOST_DEVICE Rgba8 resolve_walks(const ImageSettings& image, int quantity, WalkOf walk_of) {
  const glm::vec4 background = quantity == shader_color ? image.background : glm::vec4(0.0f);
  glm::vec4 sum(0.0f);
  for (int i = 0; i < image.samples; ++i) sum += walk_of(i).over(background);
  return resolve(sum * (1.0f / image.samples), image.linear);
}

/// What a walk for `shader_normal` found.
HOST_DEVICE inline PixelGeometry probe_walk(const SceneView& scene, const Camera& camera, int x,
                                            int y, const Walk& walk) {
  if (!walk.ended()) return {};
  const Ray ray = camera.ray_through(glm::vec2(x, y) + 0.5f);
  return pixel_geometry(scene, camera, ray, walk.hit, walk.sum);
}

}  // namespace shadecast
