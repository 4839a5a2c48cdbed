#include "scene/look/materials.h"

#include <algorithm>
#include <set>
#include <utility>

#include "io/error.h"
#include "kernel/material/lighting.h"
#include "scene/look/shader_materials.h"
#include "scene/look/texel_changes.h"
#include "shaderlab/shader_description.h"

namespace shadecast {
namespace {

/// Decoding is the slowest part of loading, so a map that the model never reads is dropped first.
void drop_unread_maps(Material& m, Model own_model) {
  const bool pbr = m.model == Model::pbr;
  const bool highlights = models[static_cast<int>(m.model)].default_shininess > 1.0f;
  // A classic model that replaces `pbr` takes only the material's colours.
  if (!pbr && own_model == Model::pbr) m.normal_map = {};
  if (!pbr) m.occlusion_map = m.roughness_map = {};
  if (!pbr && m.transmission == 0.0f) m.metallic_map = {};
  if (!highlights && !(pbr && m.specular_glossiness)) m.specular_map = {};
  if (!pbr || m.sheen == glm::vec3(0.0f)) m.sheen_map = m.sheen_roughness_map = {};
  if (!pbr || m.coat == 0.0f) m.coat_map = m.coat_roughness_map = m.coat_normal_map = {};
  if (!pbr || m.specular_glossiness) m.specular_strength_map = m.specular_tint_map = {};
  if (m.transmission == 0.0f) m.transmission_map = {};
  if (m.alpha_mode == AlphaMode::opaque) m.opacity_map = {};
  if (m.emission == glm::vec3(0.0f)) m.emission_map = {};
  if (m.albedo_from_ramp) m.color_map = {};
}

Material in_working_space(const SourceMaterial& source, const SceneDescription& scene,
                          const RenderSpace& space) {
  Material m = source.values;
  glm::vec3 attenuation = source.attenuation_color;
  m.model = scene.model.value_or(m.model);
  m.shininess = source.shininess.value_or(models[static_cast<int>(m.model)].default_shininess);
  if (scene.image.linear && source.srgb_colors) {
    m.color = {srgb_to_linear(m.color), m.color.a};
    m.specular = srgb_to_linear(m.specular);
    m.emission = srgb_to_linear(m.emission);
    m.sheen = srgb_to_linear(m.sheen);
    m.specular_tint = srgb_to_linear(m.specular_tint);
    attenuation = srgb_to_linear(attenuation);
  }
  // As Cycles reads it, rather than the specification's -log(colour).
  m.absorption = (1.0f - attenuation) / max(source.attenuation_distance * space.scale, 1e-12f);
  m.single_sided &= scene.backfaces == Backfaces::automatic;
  m.culled = scene.backfaces == Backfaces::cull;
  return m;
}

/// Numbers distinct keys in the order of first use.
template <class Key>
struct Numbering {
  std::vector<Key> keys;
  std::map<Key, int> numbers;

  int operator()(const Key& key) {
    const auto [entry, added] = numbers.try_emplace(key, static_cast<int>(keys.size()));
    if (added) keys.push_back(key);
    return entry->second;
  }
};

/// Equal for equal bytes, so that a texture which several files hold or name is decoded once.
struct ImageKey {
  const SourceImage* image;

  bool operator<(const ImageKey& other) const {
    if (image->changes != other.image->changes) return image->changes < other.image->changes;
    const std::string_view a = image->file.bytes, b = other.image->file.bytes;
    return a.size() != b.size() ? a.size() < b.size() : a.data() != b.data() && a < b;
  }
};

/// One way to read a decoded image.
struct TextureUse {
  int image;
  bool srgb;
  bool as_linear;  ///< Undoes the encoding of a linear file, whose values are no colours.
  bool as_luminance;

  auto operator<=>(const TextureUse&) const = default;
};

TextureImage texture_for(const TextureUse& use, TextureImage image) {
  image.srgb = use.srgb;
  if (!use.as_linear && !use.as_luminance) return image;
  Vector<Rgba8> texels = *image.texels;
  for (Rgba8& texel : texels) {
    glm::vec3 color = glm::vec3(texel.r, texel.g, texel.b) / 255.0f;
    if (use.as_linear) color = srgb_to_linear(color);
    if (use.as_luminance) color = glm::vec3(glm::dot(color, {0.2126f, 0.7152f, 0.0722f}));
    texel = to_bytes({color, texel.a / 255.0f}, false);
  }
  image.texels = std::make_shared<const Vector<Rgba8>>(std::move(texels));
  return image;
}

struct MaterialUse {
  const SourceMaterial* source;
  const std::vector<SourceImage>* images;
  bool translucent_vertices;
  const ShaderDescription* shader;

  auto operator<=>(const MaterialUse&) const = default;
};

/// The importers report this for a file's own materials.
void report_missing_uvs(const SceneDescription& scene, std::vector<Repair>& repairs) {
  std::set<std::string> users;
  for (const ObjectDescription& object : scene.objects) {
    const auto lacks_uvs = [](const Mesh& mesh) { return !mesh.points && mesh.uvs[0].empty(); };
    if (std::ranges::none_of(object.asset->meshes, lacks_uvs)) continue;
    if (const ShaderDescription* shader = shader_of(scene, object); shader && shader->needs_uvs()) {
      users.insert("the textures of " + shader->files[0].path.string());
    } else if (!object.material.empty() && !scene.material_shaders.contains(object.material)) {
      const Material& m = scene.materials.at(object.material).values;
      if (m.color_map || m.normal_map || m.occlusion_map || m.emission_map || m.metallic_map) {
        users.insert("material " + object.material);
      }
    }
  }
  for (const std::string& user : users) repairs.push_back({"missing texture coordinates", user});
}

std::vector<MaterialUse> assign_materials(const SceneDescription& scene, const SourceMaterial& bare,
                                          Look& look) {
  static const SourceMaterial default_material{.alpha_from_texture = true};
  Numbering<MaterialUse> uses;
  for (const ObjectDescription& object : scene.objects) {
    const Asset& asset = *object.asset;
    for (const Instance& instance : asset.instances) {
      const Mesh& mesh = asset.meshes[instance.mesh];
      MaterialUse use{&default_material, nullptr, mesh.translucent_colors && mesh.srgb_colors,
                      shader_of(scene, object)};
      if (!object.material.empty()) {
        use.source = &scene.materials.at(object.material);
        use.images = &scene.images;
      } else if (mesh.material >= 0) {
        use.source = &asset.materials[mesh.material];
        use.images = &asset.images;
      } else if (scene.bare_color && mesh.colors.empty()) {
        use.source = &bare;
      }
      look.part_materials.push_back(uses(use));
    }
  }
  return uses.keys;
}

}  // namespace

void build_materials(const SceneDescription& scene, const RenderSpace& space, const Limits& limits,
                     TextureCache& cache, Look& look, std::vector<Repair>& repairs) {
  const SourceMaterial bare{.values = {.color = {scene.bare_color.value_or(glm::vec3(1.0f)), 1.0f},
                                       .specular = glm::vec3(0.3f)}};
  const std::vector<MaterialUse> uses = assign_materials(scene, bare, look);
  report_missing_uvs(scene, repairs);
  repairs.insert(repairs.end(), scene.unity_warnings.begin(), scene.unity_warnings.end());
  Numbering<ImageKey> images;
  ShaderMaterials shaders(scene, repairs);
  for (const MaterialUse& use : uses) {
    Material& material = look.materials.emplace_back(in_working_space(*use.source, scene, space));
    if (use.shader != nullptr) {
      shaders.add(look.materials.size() - 1, *use.shader, std::exchange(material, {}), use.images);
    }
    drop_unread_maps(material, use.source->values.model);
    for_each_map(material, [&](TextureMap& map, bool) {
      if (map) map.texture = images({&(*use.images)[map.texture]});
    });
  }
  for (ShaderMaterials::Map& map : shaders.maps()) map.use.texture = images({map.image});

  std::vector<const SourceImage*> files;
  for (const ImageKey key : images.keys) files.push_back(key.image);
  const std::vector<DecodedTexture> decoded = cache.decode(files, limits);
  for (const DecodedTexture& texture : decoded) {
    if (!texture.problem.empty()) repairs.push_back({"unreadable texture", texture.problem});
  }

  Numbering<TextureUse> textures;
  const auto number_texture = [&](TextureMap& map, bool holds_color, bool in_scene) {
    const std::string& problem = decoded[map.texture].problem;
    if (!problem.empty() && in_scene) throw Error("{}: {}", scene.name, problem);
    const TextureUse use{map.texture, holds_color && scene.image.linear,
                         !holds_color && decoded[map.texture].from_linear,
                         !holds_color && map.channel == TextureMap::luminance};
    if (use.as_luminance) map.channel = 0;
    map.texture = problem.empty() ? textures(use) : TextureMap::none;
  };
  for (std::size_t i = 0; i < uses.size(); ++i) {
    Material& material = look.materials[i];
    const bool translucent =
        uses[i].translucent_vertices ||
        (material.color_map && decoded[material.color_map.texture].translucent);
    if (translucent && uses[i].source->alpha_from_texture &&
        material.alpha_mode == AlphaMode::opaque) {
      material.alpha_mode = AlphaMode::blend;
    }
    // The factor was meant for the map's few bright texels, not for the whole surface.
    if (material.emission_map && !decoded[material.emission_map.texture].problem.empty()) {
      material.emission = glm::vec3(0.0f);
    }
    for_each_map(material, [&](TextureMap& map, bool holds_color) {
      if (map) number_texture(map, holds_color, uses[i].images == &scene.images);
      material.has_nearest_map |= map && map.nearest;
    });
  }
  for (ShaderMaterials::Map& map : shaders.maps()) number_texture(map.use, map.srgb, map.in_scene);
  for (const TextureUse& use : textures.keys) {
    TextureImage& texture = look.textures.emplace_back(
        texture_for(use, changed(decoded[use.image].image, files[use.image]->changes)));
    texture.mipmapped = scene.image.samples > 1 && !scene.point_filter;
  }
  shaders.finish(space, look);
}

}  // namespace shadecast
