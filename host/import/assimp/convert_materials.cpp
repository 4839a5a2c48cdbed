#include "import/assimp/convert_materials.h"

#include <assimp/scene.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "import/common/words.h"

namespace shadecast {
namespace {

/// Far from overflowing a float when multiplied.
constexpr float largest_factor = 1e9f;

float bounded(float value, float lowest, float highest, float absent) {
  return std::isfinite(value) ? std::clamp(value, lowest, highest) : absent;
}

// `type` and `index` are the rest of assimp's AI_MATKEY macros.

float number(const aiMaterial& material, const char* key, unsigned type, unsigned index,
             float absent, float highest) {
  float value = absent;
  material.Get(key, type, index, value);
  return bounded(value, 0, highest, absent);
}

glm::vec3 color(const aiMaterial& material, const char* key, unsigned type, unsigned index,
                float absent) {
  aiColor3D value(absent);
  material.Get(key, type, index, value);
  return {bounded(value.r, 0, 1, absent), bounded(value.g, 0, 1, absent),
          bounded(value.b, 0, 1, absent)};
}

Wrap to_wrap(aiTextureMapMode mode) {
  if (mode == aiTextureMapMode_Mirror) return Wrap::mirror;
  return mode == aiTextureMapMode_Wrap ? Wrap::repeat : Wrap::clamp;
}

/// Turns about the middle of the image, then scales and moves.
glm::mat3x2 to_matrix(const aiUVTransform& transform) {
  const auto tame = [](float value, float absent) {
    return bounded(value, -largest_factor, largest_factor, absent);
  };
  const float angle = tame(transform.mRotation, 0), c = std::cos(angle), s = std::sin(angle);
  const glm::vec2 scale{tame(transform.mScaling.x, 1), tame(transform.mScaling.y, 1)};
  const glm::vec2 offset{tame(transform.mTranslation.x, 0), tame(transform.mTranslation.y, 0)};
  const glm::mat2 turn{c, s, -s, c};
  const glm::vec2 middle(0.5f);
  return {scale * turn[0], scale * turn[1], scale * (middle - turn * middle) + offset};
}

/// Neither format states a colour space, so it is told from the program named in the header.
bool has_linear_colors(const Source& source) {
  const std::string extension = lower_extension(source.path());
  if (extension == ".fbx") return header_names(source, "Blender") || header_names(source, "Maya");
  return extension == ".dae" && header_names(source, "<authoring_tool>Blender");
}

/// assimp's keys for the properties of a physical material in FBX.
struct PbrKeys {
  const char *color, *weight, *metallic, *roughness, *inverts_roughness;
};

constexpr PbrKeys pbr_materials[] = {
    // Stingray PBS, Arnold's standard surface, and 3ds Max's physical and PBR materials.
    {"$clr.base", "", "$mat.metallicFactor", "$mat.roughnessFactor", ""},
    {"$raw.Maya|baseColor", "$raw.Maya|base", "$raw.Maya|metalness", "$raw.Maya|specularRoughness",
     ""},
    {"$raw.3dsMax|Parameters|base_color", "$raw.3dsMax|Parameters|base_weight",
     "$raw.3dsMax|Parameters|metalness", "$raw.3dsMax|Parameters|roughness",
     "$raw.3dsMax|Parameters|roughness_inv"},
    {"$raw.3dsMax|main|basecolor", "", "$raw.3dsMax|main|metalness", "$raw.3dsMax|main|roughness",
     ""}};

/// As for OBJ, a highlight too broad to be one fades out.
void set_highlight(const aiMaterial& original, int shading, SourceMaterial& material) {
  const bool is_matte = shading == aiShadingMode_Flat || shading == aiShadingMode_Gouraud ||
                        shading == aiShadingMode_NoShading;
  const float shininess = is_matte ? 0 : number(original, AI_MATKEY_SHININESS, 0, largest_factor);
  constexpr float broad = 10.0f;
  material.values.specular = color(original, AI_MATKEY_COLOR_SPECULAR, 0) *
                             number(original, AI_MATKEY_SHININESS_STRENGTH, 1, 1) *
                             std::min(1.0f, shininess / broad);
  if (shininess > 0) material.shininess = shininess;
}

}  // namespace

bool header_names(const Source& source, std::string_view program) {
  constexpr std::size_t header_bytes = 4096;
  return contains(source.file().bytes.substr(0, header_bytes), program);
}

int MaterialConverter::use(unsigned index) {
  if (index >= scene_.mNumMaterials) return -1;
  const aiMaterial& original = *scene_.mMaterials[index];
  // What assimp invents for meshes without a material.
  const std::string name = original.GetName().C_Str();
  if (name == AI_DEFAULT_MATERIAL_NAME || name == "%%%DEFAULT") return -1;
  std::vector<SourceMaterial>& materials = source_.asset.materials;
  const auto [known, is_new] = materials_.try_emplace(index, static_cast<int>(materials.size()));
  if (is_new) materials.push_back(convert(original));
  return known->second;
}

SourceMaterial MaterialConverter::convert(const aiMaterial& original) {
  SourceMaterial material{.name = original.GetName().C_Str(),
                          .srgb_colors = !has_linear_colors(source_),
                          .alpha_from_texture = true};
  Material& values = material.values;
  int shading = aiShadingMode_Phong;
  original.Get(AI_MATKEY_SHADING_MODEL, shading);
  set_highlight(original, shading, material);

  values.color = {color(original, AI_MATKEY_COLOR_DIFFUSE, 1),
                  number(original, AI_MATKEY_OPACITY, 1, 1)};
  if (values.color.a < 1) values.alpha_mode = AlphaMode::blend;
  values.emission = color(original, AI_MATKEY_COLOR_EMISSIVE, 0);
  values.color_map = read_map(original, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
  values.emission_map = read_map(original, {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE});
  values.specular_map = read_map(original, {aiTextureType_SPECULAR});
  values.opacity_map = read_map(original, {aiTextureType_OPACITY});
  values.normal_map = read_map(original, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA});
  material.normal_map_is_bump = !values.normal_map;
  if (!values.normal_map) values.normal_map = read_map(original, {aiTextureType_HEIGHT});
  read_pbr(original, material);

  // COLLADA's <constant> keeps its colour under <emission>.
  if (shading == aiShadingMode_NoShading &&
      (values.emission_map || values.emission != glm::vec3(0))) {
    values.model = Model::unlit;
    values.color = {std::exchange(values.emission, glm::vec3(0)), values.color.a};
    values.color_map = std::exchange(values.emission_map, {});
  }
  return material;
}

void MaterialConverter::read_pbr(const aiMaterial& original, SourceMaterial& material) {
  Material& values = material.values;
  // Blender writes its roughness as a shininess, and its metalness as a reflection.
  const bool from_blender =
      lower_extension(source_.path()) == ".fbx" && header_names(source_, "Blender");
  values.metallic_map = read_map(original, {aiTextureType_METALNESS});
  values.roughness_map = read_map(
      original, {from_blender ? aiTextureType_SHININESS : aiTextureType_DIFFUSE_ROUGHNESS});
  if (from_blender) {
    values.metallic = number(original, AI_MATKEY_REFLECTIVITY, 0, 1);
    if (values.normal_map)
      values.normal_scale = number(original, AI_MATKEY_BUMPSCALING, 1, largest_factor);
    material.alpha_from_texture = static_cast<bool>(values.opacity_map);
  }
  if (values.metallic_map || values.roughness_map || values.metallic > 0) values.model = Model::pbr;
  if (values.model == Model::pbr && from_blender) {
    values.roughness = number(original, AI_MATKEY_ROUGHNESS_FACTOR, values.roughness, 1);
  }
  for (const PbrKeys& keys : pbr_materials) {
    if (aiColor3D any; original.Get(keys.color, 0, 0, any) != AI_SUCCESS) continue;
    values.model = Model::pbr;
    material.srgb_colors = false;
    values.color = {
        color(original, keys.color, 0, 0, 1) * number(original, keys.weight, 0, 0, 1, 1),
        values.color.a};
    values.metallic = number(original, keys.metallic, 0, 0, 0, 1);
    values.roughness = number(original, keys.roughness, 0, 0, 0.5f, 1);
    if (number(original, keys.inverts_roughness, 0, 0, 0, 1) > 0)
      values.roughness = 1 - values.roughness;
    values.emission *= number(original, AI_MATKEY_EMISSIVE_INTENSITY, 1, largest_factor);
  }
  // Stingray keeps a map connected when it is switched off.
  if (number(original, AI_MATKEY_USE_COLOR_MAP, 1, 1) == 0) values.color_map = {};
  if (number(original, AI_MATKEY_USE_METALLIC_MAP, 1, 1) == 0) values.metallic_map = {};
  if (number(original, AI_MATKEY_USE_ROUGHNESS_MAP, 1, 1) == 0) values.roughness_map = {};
  if (number(original, AI_MATKEY_USE_EMISSIVE_MAP, 1, 1) == 0) values.emission_map = {};
}

void MaterialConverter::mention_all_textures() {
  for (const aiMaterial* material : std::span(scene_.mMaterials, scene_.mNumMaterials)) {
    for (const aiMaterialProperty* property :
         std::span(material->mProperties, material->mNumProperties)) {
      const std::string_view key = property->mKey.C_Str();
      aiString file;
      if ((key == "$tex.file" || key.ends_with("|file")) &&
          material->Get(property->mKey.C_Str(), property->mSemantic, property->mIndex, file) ==
              AI_SUCCESS) {
        source_.mention(file.C_Str());
      }
    }
  }
}

TextureMap MaterialConverter::read_map(const aiMaterial& original,
                                       std::initializer_list<aiTextureType> types) {
  for (const aiTextureType type : types) {
    aiString file;
    unsigned uv_set = 0;
    aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    original.GetTexture(type, 0, &file, nullptr, &uv_set, nullptr, nullptr, modes);
    if (file.length == 0) continue;
    if (original.GetTextureCount(type) > 1) {
      source_.repair("skipped texture", fmt::format("the layers above {}", file.C_Str()));
    }
    // assimp gives -1 where it cannot match the name of a set.
    if (static_cast<int>(uv_set) >= max_uv_sets) {
      source_.repair("skipped texture", fmt::format("{} reads a fifth UV set", file.C_Str()));
      continue;
    }
    aiUVTransform transform;
    original.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform);
    if (uv_set >= max_uv_sets) uv_set = 0;
    last_uv_set_ = std::max(last_uv_set_, static_cast<int>(uv_set));
    return {.texture = use_image(file.C_Str()),
            .wrap_u = to_wrap(modes[0]),
            .wrap_v = to_wrap(modes[1]),
            .uv_set = static_cast<std::uint8_t>(uv_set),
            .transform = to_matrix(transform)};
  }
  return {};
}

int MaterialConverter::use_image(const std::string& name) {
  std::vector<SourceImage>& images = source_.asset.images;
  const auto [known, is_new] = images_.try_emplace(name, static_cast<int>(images.size()));
  if (!is_new) return known->second;
  // A height of 0 marks an encoded file, whose size is the width. These formats embed nothing else.
  const aiTexture* embedded = scene_.GetEmbeddedTexture(name.c_str());
  if (embedded != nullptr && embedded->mHeight == 0 && embedded->mWidth > 0) {
    images.push_back(
        {fmt::format("{}: {}", source_.name(), name),
         Blob::from({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth})});
  } else {
    images.push_back({name});
  }
  return known->second;
}

}  // namespace shadecast
