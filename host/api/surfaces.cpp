#include "api/guest.h"
#include "api/state.h"

namespace shadecast::v1 {
namespace {

template <glm::length_t size, class Number>
void append(std::vector<Number>& numbers, const glm::vec<size, Number>& vector) {
  for (int i = 0; i < size; ++i) numbers.push_back(vector[i]);
}

std::optional<TextureUse> use_of(const TextureMap& map) {
  if (!map) return std::nullopt;
  const auto wrap = [](shadecast::Wrap mode) {
    return mode == shadecast::Wrap::repeat  ? Wrap::repeat
           : mode == shadecast::Wrap::clamp ? Wrap::clamp
                                            : Wrap::mirror;
  };
  const glm::mat3x2& m = map.transform;
  return TextureUse{map.texture,
                    map.channel,
                    map.uv_set,
                    {m[0].x, m[1].x, m[2].x, m[0].y, m[1].y, m[2].y},
                    {wrap(map.wrap_u), wrap(map.wrap_v)},
                    map.nearest};
}

glm::vec3 linear_of(glm::vec3 color, const ImageSettings& image) {
  return image.linear ? color : srgb_to_linear(color);
}

SurfaceMaterial material_of(const Material& m, const ImageSettings& image) {
  const glm::vec3 color = linear_of(m.color, image), emission = linear_of(m.emission, image);
  const bool is_pbr = m.model == Model::pbr;
  return {.color = {color.r, color.g, color.b, m.color.a},
          .emission = {emission.r, emission.g, emission.b},
          .metallic = is_pbr ? m.metallic : 0.0f,
          .roughness = is_pbr ? m.roughness : classic_roughness(m),
          .alpha_mode = static_cast<AlphaMode>(m.alpha_mode),
          .alpha_cutoff = m.alpha_cutoff,
          .color_map = use_of(m.color_map),
          .opacity_map = use_of(m.opacity_map),
          .metallic_map = use_of(m.metallic_map),
          .roughness_map = use_of(m.roughness_map),
          .normal_map = use_of(m.normal_map),
          .emission_map = use_of(m.emission_map)};
}

/// These triangles are all of the part's, and their vertices lie together.
void copy_mesh(const shadecast::Scene& scene, std::span<const Triangle> triangles,
               const MeshInstance* instance, SurfacePart& part) {
  const Geometry& geometry = *scene.shapes.geometry;
  std::uint32_t first = UINT32_MAX, last = 0;
  for (const Triangle& triangle : triangles) {
    const glm::uvec3 c = triangle.corners;
    first = std::min({first, c.x, c.y, c.z});
    last = std::max({last, c.x, c.y, c.z});
  }
  for (const Triangle& triangle : triangles) {
    const glm::uvec3 c = triangle.corners - first;
    const bool is_reversed =
        (triangle.flipped != 0) != (instance != nullptr && instance->mirrored != 0);
    append(part.faces, is_reversed ? glm::uvec3(c.x, c.z, c.y) : c);
  }
  const std::size_t all = geometry.positions.size();
  part.uv_sets.resize((geometry.first_uvs.size() + geometry.later_uvs.size()) / all);
  for (std::uint32_t i = first; i <= last; ++i) {
    append(part.positions, glm::vec3(scene.shapes.space.to_scene(geometry.position(i, instance))));
    const glm::vec3 normal = geometry.normals[i];
    append(part.normals, unit(instance != nullptr ? normal * instance->to_mesh : normal));
    if (!geometry.colors.empty())
      append(part.colors,
             glm::vec4(linear_of(geometry.colors[i], scene.image), geometry.colors[i].a));
    for (std::size_t set = 0; set < part.uv_sets.size(); ++set)
      append(part.uv_sets[set],
             set == 0 ? geometry.first_uvs[i] : geometry.later_uvs[(set - 1) * all + i]);
  }
}

}  // namespace

Surfaces Scene::surfaces() const {
  const Visit visit;
  const shadecast::Scene& scene = state_->placed.scene;
  const Geometry& geometry = *scene.shapes.geometry;
  Surfaces surfaces;
  for (std::size_t i = 0; i < geometry.parts.size(); ++i) {
    surfaces.parts.push_back({static_cast<int>(geometry.parts[i].object + 1),
                              static_cast<int>(scene.look->part_materials[i])});
  }
  geometry.for_each_run([&](const SharedMesh& run, const MeshInstance* instance) {
    std::span rest = std::span(geometry.triangles).subspan(run.first_triangle, run.triangle_count);
    while (!rest.empty()) {
      const auto is_next = [&](const Triangle& triangle) { return triangle.part != rest[0].part; };
      const std::size_t count = std::ranges::find_if(rest, is_next) - rest.begin();
      copy_mesh(scene, rest.first(count), instance,
                surfaces.parts[instance != nullptr ? instance->part : rest[0].part]);
      rest = rest.subspan(count);
    }
  });
  for (std::size_t i = 0; i < geometry.spheres.size(); ++i) {
    SurfacePart& part = surfaces.parts[geometry.sphere_parts[i]];
    append(part.positions, glm::vec3(scene.shapes.space.to_scene(geometry.spheres[i].center)));
    part.radii.push_back(static_cast<float>(geometry.spheres[i].radius / scene.shapes.space.scale));
    if (geometry.sphere_colors.empty()) continue;
    append(part.colors, glm::vec4(linear_of(geometry.sphere_colors[i], scene.image),
                                  geometry.sphere_colors[i].a));
  }
  for (const Material& material : scene.look->materials)
    surfaces.materials.push_back(material_of(material, scene.image));
  for (const TextureImage& image : scene.look->textures) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(image.texels->data());
    surfaces.textures.push_back(
        {image.width, image.height, {bytes, bytes + 4 * image.texels->size()}});
  }
  return surfaces;
}

}  // namespace shadecast::v1
