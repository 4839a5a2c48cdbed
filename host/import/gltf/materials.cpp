#include "import/gltf/materials.h"

#include <algorithm>
#include <cmath>

#include "import/gltf/extensions.h"
#include "import/gltf/uri.h"

namespace shadecast::gltf {
namespace {

/// For numbers that the specification does not bound. Far from overflowing a float when multiplied.
constexpr double largest_factor = 1e9;

float bounded(double value) { return std::clamp(value, -largest_factor, largest_factor); }

float fraction(const Value& value, double absent) {
  return std::clamp(value.number_or(absent), 0.0, 1.0);
}

template <int Length>
glm::vec<Length, float> color(const Value& value, double absent) {
  return glm::clamp(value.vector_or(glm::vec<Length, double>(absent)), 0.0, largest_factor);
}

Wrap read_wrap(const Value& code) {
  switch (code.natural_or(10497)) {
    case 10497: return Wrap::repeat;
    case 33071: return Wrap::clamp;
    case 33648: return Wrap::mirror;
    default: code.fail("{} is not a glTF wrapping mode", code.natural());
  }
}

AlphaMode read_alpha_mode(const Value& mode) {
  const std::string_view name = mode.text_or("OPAQUE");
  if (name == "OPAQUE") return AlphaMode::opaque;
  if (name == "MASK") return AlphaMode::mask;
  if (name == "BLEND") return AlphaMode::blend;
  mode.fail("expected OPAQUE, MASK or BLEND, found {}", name);
}

/// KHR_texture_transform, which works from the top left, between two flips of v.
glm::mat3x2 read_uv_transform(const Value& json) {
  const glm::dvec2 offset = json["offset"].vector_or(glm::dvec2(0));
  const glm::dvec2 scale = json["scale"].vector_or(glm::dvec2(1));
  const double angle = json["rotation"].number_or(0), c = std::cos(angle), s = std::sin(angle);
  const glm::mat3 from_top{bounded(c * scale.x), bounded(-s * scale.x), 0,  //
                           bounded(s * scale.y), bounded(c * scale.y),  0,  //
                           bounded(offset.x),    bounded(offset.y),     1};
  const glm::mat3 flip{1, 0, 0, 0, -1, 0, 0, 1, 1};
  return glm::mat3x2(flip * from_top * flip);
}

/// A map of a material, and the textureInfo that it comes from.
struct Slot {
  TextureMap* map;
  Value info;
  std::uint8_t channel = 0;
};

/// Fills in the factors, and lists the maps with the one that shows most first.
std::vector<Slot> read_factors(const Value& json, Material& material) {
  material.model = Model::pbr;
  material.alpha_mode = read_alpha_mode(json["alphaMode"]);
  material.alpha_cutoff = bounded(json["alphaCutoff"].number_or(0.5));
  material.single_sided = !json["doubleSided"].boolean_or(false);

  std::vector<Slot> slots;
  const bool unlit = static_cast<bool>(json.extension("KHR_materials_unlit"));
  if (const Value glossy = json.extension("KHR_materials_pbrSpecularGlossiness");
      glossy && !unlit) {
    material.specular_glossiness = material.even_reflectance = true;
    material.color = color<4>(glossy["diffuseFactor"], 1);
    material.specular = glm::min(color<3>(glossy["specularFactor"], 1), 1.0f);
    material.roughness = 1 - fraction(glossy["glossinessFactor"], 1);
    slots = {{&material.color_map, glossy["diffuseTexture"]},
             {&material.specular_map, glossy["specularGlossinessTexture"]}};
  } else {
    const Value pbr = json["pbrMetallicRoughness"];
    material.color = color<4>(pbr["baseColorFactor"], 1);
    material.metallic = fraction(pbr["metallicFactor"], 1);
    material.roughness = fraction(pbr["roughnessFactor"], 1);
    slots = {{&material.color_map, pbr["baseColorTexture"]},
             {&material.metallic_map, pbr["metallicRoughnessTexture"], 2},
             {&material.roughness_map, pbr["metallicRoughnessTexture"], 1}};
  }
  material.color.a = std::min(material.color.a, 1.0f);
  if (unlit) {
    material.model = Model::unlit;
    return {slots.front()};
  }

  const Value strength = json.extension("KHR_materials_emissive_strength")["emissiveStrength"];
  const Value transmission = json.extension("KHR_materials_transmission");
  material.emission =
      color<3>(json["emissiveFactor"], 0) * std::max(bounded(strength.number_or(1)), 0.0f);
  material.transmission = fraction(transmission["transmissionFactor"], 0);
  material.normal_scale = bounded(json["normalTexture"]["scale"].number_or(1));
  material.occlusion_strength = fraction(json["occlusionTexture"]["strength"], 1);
  slots.insert(slots.end(), {{&material.emission_map, json["emissiveTexture"]},
                             {&material.transmission_map, transmission["transmissionTexture"]},
                             {&material.normal_map, json["normalTexture"]},
                             {&material.occlusion_map, json["occlusionTexture"]}});

  // An index of 0 stands for infinity.
  const double ior = json.extension("KHR_materials_ior")["ior"].number_or(1.5);
  material.ior = ior == 0 ? 1000 : std::clamp(ior, 1.0, 1000.0);
  const Value specular = json.extension("KHR_materials_specular");
  material.specular_strength = fraction(specular["specularFactor"], 1);
  material.specular_tint = color<3>(specular["specularColorFactor"], 1);
  slots.insert(slots.end(), {{&material.specular_strength_map, specular["specularTexture"], 3},
                             {&material.specular_tint_map, specular["specularColorTexture"]}});

  const Value sheen = json.extension("KHR_materials_sheen");
  const Value coat = json.extension("KHR_materials_clearcoat");
  material.sheen = glm::min(color<3>(sheen["sheenColorFactor"], 0), 1.0f);
  material.sheen_roughness = fraction(sheen["sheenRoughnessFactor"], 0);
  material.coat = fraction(coat["clearcoatFactor"], 0);
  material.coat_roughness = fraction(coat["clearcoatRoughnessFactor"], 0);
  material.coat_normal_scale = bounded(coat["clearcoatNormalTexture"]["scale"].number_or(1));
  slots.insert(slots.end(), {{&material.sheen_map, sheen["sheenColorTexture"]},
                             {&material.sheen_roughness_map, sheen["sheenRoughnessTexture"], 3},
                             {&material.coat_map, coat["clearcoatTexture"]},
                             {&material.coat_roughness_map, coat["clearcoatRoughnessTexture"], 1},
                             {&material.coat_normal_map, coat["clearcoatNormalTexture"]}});
  return slots;
}

std::size_t uv_set_of(const Value& info) {
  return info.extension("KHR_texture_transform")["texCoord"].natural_or(
      info["texCoord"].natural_or(0));
}

/// Picks the sets of texture coordinates that a mesh keeps, and drops maps that need more.
MaterialUse assign_uv_sets(const std::vector<Slot>& slots, Source& source) {
  std::vector<std::size_t> kept;
  const auto keep = [&](std::size_t set) {
    if (kept.size() < max_uv_sets && std::count(kept.begin(), kept.end(), set) == 0)
      kept.push_back(set);
  };
  for (const Slot& slot : slots) {
    if (*slot.map) keep(uv_set_of(slot.info));
  }
  // A spare place goes to the first set, for a scene that puts its own material on the mesh.
  keep(0);
  std::ranges::sort(kept);

  MaterialUse use;
  std::ranges::copy(kept, use.uv_sets.begin());
  for (const Slot& slot : slots) {
    if (!*slot.map) continue;
    const auto place = std::ranges::find(kept, uv_set_of(slot.info));
    if (place == kept.end()) {
      source.repair("skipped texture", "a material reads more than four sets of coordinates");
      *slot.map = {};
      continue;
    }
    slot.map->uv_set = place - kept.begin();
    use.reads_uvs[slot.map->uv_set] = true;
  }
  return use;
}

/// Rays measure the thickness themselves, so the file's only says whether there is an inside.
void read_volume(const Value& json, SourceMaterial& material) {
  if (!(json["thicknessFactor"].number_or(0) > 0) || !json["attenuationDistance"]) return;
  material.attenuation_color = glm::min(color<3>(json["attenuationColor"], 1), 1.0f);
  material.attenuation_distance = bounded(json["attenuationDistance"].number_or(1));
}

/// A highlight for the classic models, which know no roughness.
void derive_highlight(SourceMaterial& material) {
  Material& values = material.values;
  // Where a map holds the roughness its factor is mostly 1, so guess at the map's mean.
  constexpr float typical_texel = 0.6f;
  const float roughness = values.roughness_map  ? values.roughness * typical_texel
                          : values.specular_map ? 1 - (1 - values.roughness) * (1 - typical_texel)
                                                : values.roughness;
  // The Blinn-Phong lobe as wide as the microfacet one (Walter et al. 2007, section 5.2). The
  // bounds keep it from washing out the surface, or shrinking below a pixel.
  const float alpha = std::max(roughness * roughness, 0.01f);
  material.shininess = std::clamp(2 / (alpha * alpha) - 2, 8.0f, 256.0f);
  // The classic lobe is not normalised, so a narrow one needs more than a dielectric's 4%.
  if (!values.specular_glossiness) {
    values.specular = glm::vec3(0.04f + 0.46f * (1 - roughness) * (1 - roughness));
  }
}

}  // namespace

const MaterialUse& Materials::use(const Value& reference) {
  const auto index = reference ? std::optional(reference.index_into("materials")) : std::nullopt;
  if (!materials_.contains(index)) {
    materials_[index] = add(reference ? reference.follow("materials") : reference);
  }
  return materials_[index];
}

MaterialUse Materials::add(const Value& json) {
  Source& source = document_.source();
  SourceMaterial material;
  material.name = json["name"].text_or("");
  material.srgb_colors = false;
  const std::vector<Slot> slots = read_factors(json, material.values);
  for (const Slot& slot : slots) {
    if (!slot.info) continue;
    *slot.map = read_map(slot.info);
    slot.map->channel = slot.channel;
  }
  MaterialUse use = assign_uv_sets(slots, source);
  // The factor was meant for the map's few bright texels, not for the whole surface.
  if (json["emissiveTexture"] && !material.values.emission_map)
    material.values.emission = glm::vec3(0);
  read_volume(json.extension("KHR_materials_volume"), material);
  derive_highlight(material);
  note_material_extensions(json, source);
  use.index = static_cast<int>(source.asset.materials.size());
  source.asset.materials.push_back(std::move(material));
  return use;
}

TextureMap Materials::read_map(const Value& info) {
  const Value texture = info["index"].follow("textures");
  const Value webp = texture.extension("EXT_texture_webp")["source"];
  const Value image = webp                ? webp
                      : texture["source"] ? texture["source"]
                                          : texture.extension("MSFT_texture_dds")["source"];
  TextureMap map;
  if (!image) {
    document_.source().repair(
        "missing texture",
        fmt::format(
            "texture {} has no PNG, JPEG or WebP image{}", info["index"].natural(),
            texture.extension("KHR_texture_basisu") ? fmt::format("; {}", ktx2_advice) : ""));
    return map;
  }
  map.texture = use_image(image);
  map.transform = read_uv_transform(info.extension("KHR_texture_transform"));
  if (texture["sampler"]) {
    constexpr std::size_t nearest = 9728;
    const Value sampler = texture["sampler"].follow("samplers");
    map.wrap_u = read_wrap(sampler["wrapS"]);
    map.wrap_v = read_wrap(sampler["wrapT"]);
    map.nearest = sampler["magFilter"].natural_or(0) == nearest;
  }
  return map;
}

int Materials::use_image(const Value& reference) {
  const std::size_t index = reference.index_into("images");
  if (!images_.contains(index)) images_[index] = add_image(reference.follow("images"), index);
  return images_[index];
}

int Materials::add_image(const Value& json, std::size_t index) {
  Source& source = document_.source();
  const std::string name = fmt::format("images[{}]", index);
  if (!json["bufferView"] && json["uri"].text_or("").empty()) {
    source.repair("missing texture", name + " has no data");
    return TextureMap::none;
  }
  const std::optional<Blob> embedded =
      json["bufferView"] ? buffers_.view(json["bufferView"]) : read_data_uri(json["uri"]);
  if (!embedded) return source.add_image_file(file_name_of(json["uri"], source));
  source.asset.images.push_back({fmt::format("{}: {}", source.name(), name), *embedded});
  return static_cast<int>(source.asset.images.size()) - 1;
}

}  // namespace shadecast::gltf
