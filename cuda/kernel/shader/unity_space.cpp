#include "kernel/shader/unity_space.h"

namespace shadecast {
namespace {

static_assert(sizeof(Sphere) == 4 * sizeof(float) && sizeof(glm::vec3) == 3 * sizeof(float));

// Unity's default camera. Rays ignore these planes; only a shader's own sums see them.
constexpr double near_plane = 0.3;
constexpr double far_plane = 1000.0;

/// Unity's importers negate X, and the picture stays the same.
glm::dmat3 mirror() { return {-1, 0, 0, 0, 1, 0, 0, 0, 1}; }

template <int size>
void store(glm::dvec4 from, float (&to)[size]) {
  for (int i = 0; i < size; ++i) to[i] = static_cast<float>(from[i]);
}

template <int size>
void store_rows(const glm::dmat4& from, float (&to)[size]) {
  constexpr int columns = size == 9 ? 3 : 4;
  for (int i = 0; i < size; ++i) to[i] = static_cast<float>(from[i % columns][i / columns]);
}

glm::dmat4 affine(const glm::dmat3& axes, glm::dvec3 origin) {
  glm::dmat4 matrix(axes);
  matrix[3] = {origin, 1.0};
  return matrix;
}

glm::dvec3 to_world(const ShaderLook& shaders, glm::dvec3 point) {
  return mirror() * (point / shaders.scale + shaders.origin);
}

/// As in OpenGL: y points up, and z runs from -1 to 1.
glm::dmat4 projection(const Camera& camera, glm::dvec2 size, double scale) {
  const glm::dvec2 zoom = 2.0 / (size * glm::dvec2(camera.pixel_size));
  const glm::dvec2 shift =
      (2.0 * glm::dvec2(camera.principal_point) / size - 1.0) * glm::dvec2(1, -1);
  constexpr double depth = far_plane - near_plane, sum = far_plane + near_plane;
  if (camera.orthographic) {
    return {{zoom.x * scale, 0, 0, 0},
            {0, zoom.y * scale, 0, 0},
            {0, 0, -2 / depth, 0},
            {shift.x, shift.y, -sum / depth, 1}};
  }
  return {{zoom.x, 0, 0, 0},
          {0, zoom.y, 0, 0},
          {-shift.x, -shift.y, -sum / depth, -1},
          {0, 0, -2 * far_plane * near_plane / depth, 0}};
}

ShaderView make_view(const Look& look, const Camera& camera, glm::dvec2 size) {
  const ShaderLook& shaders = *look.shaders;
  const glm::dvec3 position =
      to_world(shaders, camera.position - camera.skipped_depth * camera.forward);
  const glm::dmat3 axes = mirror() * glm::dmat3(camera.right, camera.up, -camera.forward);
  const glm::dmat4 to_view = glm::inverse(affine(axes, position));
  const glm::dmat4 to_clip = projection(camera, size, shaders.scale);
  ShaderView view{};
  store_rows(to_view, view.world_to_view);
  store_rows(affine(axes, position), view.view_to_world);
  store_rows(to_clip, view.view_to_clip);
  store_rows(glm::inverse(to_clip), view.clip_to_view);
  store_rows(to_clip * to_view, view.world_to_clip);
  store_rows(look.environment.studio_follows_camera ? glm::transpose(axes) : mirror(),
             view.world_to_studio);
  store({position, 1.0}, view.position);
  store({size, 1.0 + 1.0 / size}, view.screen_params);
  store({1.0, near_plane, far_plane, 1.0 / far_plane}, view.projection_params);
  store({1.0 / to_clip[0][0], 1.0 / to_clip[1][1], 0.0, camera.orthographic}, view.ortho_params);
  constexpr double ratio = far_plane / near_plane;
  store({1.0 - ratio, ratio, (1.0 - ratio) / far_plane, ratio / far_plane}, view.z_buffer_params);
  return view;
}

ShaderLight make_light(const ShaderLook& shaders, const Light& source, const Camera& camera) {
  ShaderLight light{};
  store({source.color, largest(source.color)}, light.color);
  const glm::dvec3 to_light =
      mirror() *
      glm::dvec3(source.follows_camera ? camera.to_world(source.to_light) : source.to_light);
  if (source.type == Light::Type::directional) {
    store({to_light, 0.0}, light.position);
    return light;
  }
  const glm::dvec3 position = to_world(shaders, source.position);
  store({position, 1.0}, light.position);
  // Light space has the range as its unit. A spot shines along +Z, and its cone has |xy| = w / 2.
  const bool spot = source.type == Light::Type::spot;
  const glm::dmat3 axes = spot ? glm::dmat3(basis_around(-to_light)) : glm::dmat3(1.0);
  glm::dmat4 to_light_space = glm::inverse(affine(axes * (source.range / shaders.scale), position));
  if (spot) {
    const double width = 2.0 * std::tan(std::acos(source.cos_outer));
    for (int column = 0; column < 4; ++column) {
      to_light_space[column].w = width * to_light_space[column].z;
    }
  }
  store_rows(to_light_space, light.world_to_light);
  light.is_spot = spot ? 1.0f : 0.0f;
  light.type = spot ? shader_spot : shader_point;
  return light;
}

int main_light(const Vector<Light>& lights) {
  const auto brightness = [&](int i) { return glm::dot(lights[i].color, {0.3f, 0.59f, 0.11f}); };
  int best = -1;
  for (int i = 0; i < std::ssize(lights); ++i) {
    if (lights[i].type != Light::Type::directional || lights[i].from_sky) continue;
    if (best < 0 || brightness(i) > brightness(best)) best = i;
  }
  return best;
}

/// With a panorama, its mean over all directions.
glm::vec3 flat_ambient(const Look& look) {
  const PanoramaImage& panorama = *look.panorama;
  if (panorama.levels.empty()) return look.environment.ambient;
  const TextureLevel& level = panorama.levels.back();
  glm::vec4 sum(0.0f);
  for (int i = 0; i < level.width * level.height; ++i) {
    const int row = i / level.width;
    sum += std::sin(pi * (row + 0.5f) / level.height) *
           glm::vec4(panorama.texels[level.first_texel + i], 1.0f);
  }
  return look.environment.panorama_tint * glm::vec3(sum) / sum.w;
}

template <class From>
const float* raw(View<const From> view) {
  return view.empty() ? nullptr : reinterpret_cast<const float*>(view.data());
}

}  // namespace

Vector<ShaderPart> shader_parts(const ShaderLook& shaders, const Geometry& geometry) {
  const glm::dmat4 world_to_render =
      affine(mirror() * shaders.scale, -shaders.origin * shaders.scale);
  Vector<ShaderPart> parts;
  for (const Part& source : geometry.parts) {
    const glm::dmat4 to_object = glm::dmat4(mirror()) * glm::dmat4(glm::mat4(source.to_object));
    const glm::dmat4 world_to_object = to_object * world_to_render;
    ShaderPart& part = parts.emplace_back();
    glm::dmat4 from_stored = to_object;
    if (source.instance != Hit::none) {
      const MeshInstance& instance = geometry.instances[source.instance];
      from_stored *= affine(instance.to_render, instance.origin);
    }
    store_rows(from_stored, part.position_to_object);
    store_rows(glm::transpose(glm::inverse(from_stored)), part.normal_to_object);
    part.handedness = glm::determinant(from_stored) < 0.0 ? -1.0f : 1.0f;
    store_rows(world_to_object, part.world_to_object);
    store_rows(glm::inverse(world_to_object), part.object_to_world);
    part.transform_params[3] = glm::determinant(world_to_object) < 0.0 ? -1.0f : 1.0f;
  }
  return parts;
}

ShaderFrame::ShaderFrame(const Look& look, std::span<const Camera> cameras,
                         const ImageSettings& image)
    : light_sources{main_light(look.lights)} {
  for (int i = 0; i < std::ssize(look.lights); ++i) {
    if (i != light_sources[0] && !look.lights[i].from_sky) light_sources.push_back(i);
  }
  const Light black{.color = glm::vec3(0.0f)};
  for (const Camera& camera : cameras) {
    views.push_back(make_view(look, camera, glm::dvec2(image.width, image.height)));
    for (const int source : light_sources) {
      lights.push_back(make_light(*look.shaders, source < 0 ? black : look.lights[source], camera));
      lights.back().is_main = source == light_sources[0] ? 1.0f : 0.0f;
    }
  }
}

ShaderJob shader_job(const Look& look, const SceneView& scene, const ShaderArrays& arrays,
                     int* runaway) {
  const GeometryView& geometry = scene.geometry;
  const int samples = scene.image.samples;
  ShaderJob job{.positions = raw(geometry.positions),
                .normals = raw(geometry.normals),
                .tangents = raw(geometry.tangents),
                .first_uvs = raw(geometry.first_uvs),
                .second_uvs = raw(geometry.later_uvs),
                .colors = raw(geometry.colors),
                .spheres = raw(geometry.spheres),
                .sphere_colors = raw(geometry.sphere_colors),
                .parts = arrays.parts.data(),
                .views = arrays.views.data(),
                .lights = arrays.lights.data(),
                .light_count = static_cast<int>(arrays.light_sources.size()),
                .even_sky = look.environment.is_even,
                .values = arrays.values.data(),
                .samplers = arrays.samplers.data(),
                .sampler_count = static_cast<int>(arrays.samplers.size()),
                .textures = scene.textures.arrays(),
                .footprint = samples > 1 ? 1.0f / std::sqrt(static_cast<float>(samples)) : 0.0f,
                .panorama = scene.environment.panorama_arrays(),
                .quantity = shader_color,
                .runaway = runaway};
  if (const std::optional<std::size_t> first = look.shaders->first_vertex_value) {
    const std::size_t vertices = geometry.positions.size();
    job.positions = job.values + *first;
    job.normals = job.positions + 3 * vertices;
    job.passes = job.normals + 3 * vertices;
    if (job.colors != nullptr) job.colors = job.passes + vertices;
  }
  store({flat_ambient(look), 1.0}, job.ambient);
  store({look.environment.panorama_tint, 0.0}, job.panorama_tint);
  store_rows(glm::dmat3(look.environment.to_panorama) * mirror(), job.world_to_panorama);
  return job;
}

}  // namespace shadecast
