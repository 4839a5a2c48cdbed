#pragma once

#include <cstring>
#include "kernel/scene/store_picture.h"

#include "kernel/integrator/camera/walk.h"
#include "kernel/integrator/shade.h"
#include "kernel/shader/unity_space.h"

// Users' shaders in a walk. A GPU runs them as kernels of their own, so the walk stops at each of
// their hits with a fragment, and goes on when that has been shaded.

namespace shadecast {

struct ShaderWalk : Walk {
  std::uint32_t hidden_part = Hit::none;  ///< Whose later layers its own depth pass hides.

  HOST_DEVICE void add_shaded(Sampling sampling, const ShaderFragment& shaded) {
    const glm::vec3 color(shaded.color[0], shaded.color[1], shaded.color[2]);
    const glm::vec3 passed(shaded.through[0], shaded.through[1], shaded.through[2]);
    sampling == Sampling::lit ? add(color, passed)
                              : cover(sampling, color, saturated(1.0f - passed));
  }

  HOST_DEVICE void add_lit_surface(glm::vec3 color) {
    cover(Sampling::lit, color, glm::vec3(alpha));
  }
  HOST_DEVICE void add_ground(float opacity) { through *= 1.0f - opacity; }
};

/// One for each kind of walk that these images need.
inline Vector<Purpose> purposes_of(const PassImages& images) {
  Vector<Purpose> purposes;
  for (const PassRow& row : pass_table) {
    if (images.has(row.value) && row.sampling != Sampling::centre) {
      purposes.push_back({row.sampling, row.value});
    }
  }
  if (images.has(Sampling::centre)) purposes.push_back({Sampling::centre});
  return purposes;
}

inline int shader_quantity(Purpose purpose) {
  return static_cast<int>(purpose.sampling == Sampling::centre ? FromShader::normal
                                                               : row_of(purpose.pass).from_shader);
}
static_assert(shader_color == static_cast<int>(FromShader::color) &&
              shader_albedo == static_cast<int>(FromShader::albedo) &&
              shader_normal == static_cast<int>(FromShader::normal) &&
              shader_material == static_cast<int>(FromShader::material));

/// Walks a sample of a look that has users' shaders.
template <class Tracer>
class FragmentFinder {
 public:
  static constexpr Features features = direct_features;

  HOST_DEVICE FragmentFinder(const Walker<features, Tracer>& walker, const ShaderArrays& shaders,
                             int view)
      : walker_(walker), scene_(walker.scene), shaders_(shaders), view_(view) {}

  /// Goes on to the next stop. At a user's shader it describes the fragment, but for its light.
  HOST_DEVICE WalkStop advance(ShaderWalk& walk, ShaderFragment& fragment,
                               ShaderReach* reaches) const {
    for (;;) {
      const WalkStop stop =
          walker_.advance(walk, [&](const Hit& hit) { return material_of(hit).program >= 0; });
      if (stop != WalkStop::foreign_surface) return stop;
      const Hit hit = walk.hit;
      if (hit.part == walk.hidden_part || passes_at(hit) == 0) continue;
      if (material_of(hit).traits.hides_own_layers) walk.hidden_part = hit.part;
      describe(hit, fragment);
      if (walker_.purpose.sampling != Sampling::lit) {
        const MaterialPoint<features> point(scene_, walker_.ray, hit, walker_.own.camera,
                                            scene_.sample_filter);
        put(unlit(walker_.purpose, point, -walker_.ray.direction), fragment.color);
        for (std::size_t i = 0; i < shaders_.light_sources.size(); ++i) reaches[i] = {1.0f, 1.0f};
      }
      return stop;
    }
  }

 private:
  HOST_DEVICE static void put(glm::vec3 from, float (&to)[3]) {
    to[0] = from.x;
    to[1] = from.y;
    to[2] = from.z;
  }

  HOST_DEVICE const ShaderMaterial& material_of(const Hit& hit) const {
    return shaders_.materials[scene_.part_materials[hit.part]];
  }

  /// One bit for each that draws this side of this triangle.
  HOST_DEVICE std::uint32_t passes_at(const Hit& hit) const {
    const ShaderMaterial& material = material_of(hit);
    std::uint32_t passes = ~0U;
    if (material.first_passes_value != 0 && !scene_.geometry.is_sphere(hit.primitive)) {
      const std::uint32_t vertex = scene_.geometry.triangles[hit.primitive].corners.x;
      memcpy(&passes, &shaders_.values[material.first_passes_value + vertex], sizeof passes);
    }
    return passes & (hit.back ? material.traits.back_passes : material.traits.front_passes);
  }

  HOST_DEVICE void describe(const Hit& hit, ShaderFragment& fragment) const {
    const GeometryView& geometry = scene_.geometry;
    const ShaderMaterial& material = material_of(hit);
    const Camera& camera = walker_.own.camera;
    fragment.program = material.program;
    fragment.first_value = material.first_value;
    fragment.part = hit.part;
    fragment.view = view_;
    fragment.back = hit.back;
    fragment.on_sphere = geometry.is_sphere(hit.primitive);
    fragment.pixel[0] = walker_.own.position.x;
    fragment.pixel[1] = scene_.image.height - walker_.own.position.y;
    fragment.depth =
        (camera.depth_of(walker_.ray, hit) + camera.skipped_depth) * scene_.image.depth_scale;
    fragment.ambient_occlusion = 1.0f;
    for (float& number : fragment.traced_ambient) number = 0.0f;
    if (fragment.on_sphere) {
      fragment.corners[0] = geometry.sphere_index(hit.primitive);
      put(sphere_normal(geometry.spheres[fragment.corners[0]], walker_.ray, hit),
          fragment.lanes[0]);
    } else {
      const glm::uvec3 corners = geometry.triangles[hit.primitive].corners;
      fragment.corners[0] = corners.x;
      fragment.corners[1] = corners.y;
      fragment.corners[2] = corners.z;
      put({hit.u, hit.v, 0.0f}, fragment.lanes[0]);
    }
    if (material.traits.has_derivatives) describe_neighbours(hit, fragment);
  }

  HOST_DEVICE void describe_neighbours(const Hit& hit, ShaderFragment& fragment) const {
    const GeometryView& geometry = scene_.geometry;
    const glm::vec3 normal = surface_at<features>(geometry, walker_.ray, hit, false).face_normal;
    const Footprint footprint(walker_.own.camera, walker_.ray, hit, normal, 1.0f);
    for (int lane = 1; lane < 3; ++lane) {
      const glm::vec3 step = lane == 1 ? footprint.across : footprint.up;
      if (fragment.on_sphere) {
        const float radius = geometry.spheres[fragment.corners[0]].radius;
        put(unit((hit.back ? -normal : normal) + step / radius), fragment.lanes[lane]);
      } else {
        const BarycentricGradients weights(PlacedTriangle<features>(geometry, hit).positions());
        put({hit.u + glm::dot(step, weights.second), hit.v + glm::dot(step, weights.third), 0.0f},
            fragment.lanes[lane]);
      }
    }
  }

  const Walker<features, Tracer>& walker_;
  const SceneView& scene_;
  const ShaderArrays& shaders_;
  int view_;
};

HOST_DEVICE inline const ShaderTraits& traits_at(const SceneView& scene,
                                                 const ShaderArrays& shaders, const Hit& hit) {
  return shaders.materials[scene.part_materials[hit.part]].traits;
}

/// Whether the shader at a hit needs more than `FragmentFinder` has described.
HOST_DEVICE inline bool fragment_takes_light(const SceneView& scene, const ShaderArrays& shaders,
                                             const Hit& hit) {
  return is_traced<traced_features>(scene) || scene.occlusion.rays > 0 ||
         traits_at(scene, shaders, hit).reads_reach;
}

/// Gives such a fragment its ambient light and its shadows.
HOST_DEVICE inline void light_fragment(const SceneView& scene, const ShaderArrays& shaders,
                                       const Camera& camera, const Ray& ray, const Hit& hit,
                                       const Illumination& light, ShaderFragment& fragment,
                                       ShaderReach* reaches) {
  const Surface surface = surface_at<traced_features>(scene.geometry, ray, hit, true);
  const auto incidence_of = [&](std::size_t lamp) {
    return incidence<traced_features>(scene.lights[lamp], camera, surface.position, surface.normal);
  };
  const auto visibility_of = [&](std::size_t lamp) {
    return scene.lights[lamp].shadows ? light.visibility[lamp] : 1.0f;
  };
  fragment.ambient_occlusion = light.open;
  if (is_traced<traced_features>(scene)) {
    glm::vec3 ambient =
        ambient_irradiance<traced_features>(scene, light, surface.normal, surface.normal);
    for (std::size_t i = 0; i < scene.lights.size(); ++i) {
      if (!scene.lights[i].from_sky) continue;
      const float cosine = glm::dot(surface.normal, incidence_of(i).to_light);
      if (cosine > 0.0f) ambient += scene.lights[i].color * (cosine * visibility_of(i));
    }
    for (int i = 0; i < 4; ++i) fragment.traced_ambient[i] = glm::vec4(ambient, 1.0f)[i];
  }
  const ShaderTraits& traits = traits_at(scene, shaders, hit);
  const std::size_t lights = traits.reads_further_lights ? shaders.light_sources.size() : 1;
  for (std::size_t i = 0; traits.reads_reach && i < lights; ++i) {
    const int source = shaders.light_sources[i];
    reaches[i] = {1.0f, 1.0f};
    if (source < 0) continue;
    const float falloff = incidence_of(source).falloff;
    reaches[i] = {falloff, falloff > 0.0f ? visibility_of(source) : 1.0f};
  }
}

/// Stores the pixel whose sample `i` ended as `walk_of(i)`.
template <class WalkOf>
HOST_DEVICE void store_walks(const SceneView& scene, const Camera& camera, Purpose purpose, int x,
                             int y, const PassImages& images, std::size_t pixel, WalkOf walk_of) {
  if (purpose.sampling == Sampling::centre) {
    return images.store_centre(pixel, centre_hit(scene, camera, x, y, walk_of(0)));
  }
  FilmPixel<direct_features, true> film(scene.image, purpose.sampling == Sampling::lit);
  for (int i = 0; i < scene.image.samples; ++i) film.add(walk_of(i));
  if (purpose.sampling == Sampling::lit && scene.image.is_composited())
    return store_picture(scene, camera, {x, y}, film.sum(), images, pixel);
  images.store(purpose.pass, pixel, film.develop(is_color(purpose.pass)));
}

}  // namespace shadecast
