#include <algorithm>

#include "kernel/material/lighting.h"
#include "scene/read/read_scene.h"

namespace shadecast {
namespace {

constexpr Choice<Shading> shadings[] = {
    {"pixel", Shading::pixel}, {"vertex", Shading::vertex}, {"flat", Shading::flat}};
constexpr Choice<AlphaMode> alpha_modes[] = {
    {"opaque", AlphaMode::opaque}, {"mask", AlphaMode::mask}, {"blend", AlphaMode::blend}};
constexpr Choice<Wrap> wraps[] = {
    {"repeat", Wrap::repeat}, {"clamp", Wrap::clamp}, {"mirror", Wrap::mirror}};
constexpr Choice<bool> filters[] = {{"linear", false}, {"nearest", true}};

glm::vec2 read_pair(const Field& field) {
  const std::vector<double> v = field.numbers(2, 2);
  return {v[0], v[1]};
}

}  // namespace

TextureMap read_map(const Field& field, Wrap wrap, const Path& folder,
                    std::vector<SourceImage>& images, bool* srgb) {
  TextureMap map;
  if (field.is_object()) {
    if (srgb == nullptr) {
      field.allow_keys({"file", "wrap", "filter", "scale", "offset"});
    } else {
      field.allow_keys({"file", "wrap", "filter", "scale", "offset", "srgb"});
      if (const auto f = field.find("srgb")) *srgb = f->boolean();
    }
    if (const auto f = field.find("wrap")) wrap = f->choice(wraps);
    if (const auto f = field.find("filter")) map.nearest = f->choice(filters);
    if (const auto f = field.find("offset")) map.transform[2] = read_pair(*f);
    if (const auto f = field.find("scale")) {
      map.transform[0].x = read_pair(*f).x;
      map.transform[1].y = read_pair(*f).y;
    }
  }
  map.wrap_u = map.wrap_v = wrap;
  const Path path =
      read_path(field.is_object() ? field.require("file", "\"skin.png\"") : field, folder);
  const auto known = std::find_if(images.begin(), images.end(), [&](const SourceImage& image) {
    return image.name == path.native() && image.changes == TexelChanges{};
  });
  map.texture = static_cast<int>(known - images.begin());
  if (known == images.end()) images.push_back({path.string(), read_file(path)});
  return map;
}

SourceMaterial read_material(const Field& field, const Path& folder,
                             std::vector<SourceImage>& images) {
  field.allow_keys({"shader",
                    "model",
                    "shading",
                    "color",
                    "specular",
                    "emission",
                    "gloss",
                    "shininess",
                    "texture",
                    "ramp",
                    "albedo_from_ramp",
                    "metallic",
                    "roughness",
                    "transmission",
                    "ior",
                    "specular_strength",
                    "specular_tint",
                    "attenuation_color",
                    "attenuation_distance",
                    "sheen",
                    "sheen_roughness",
                    "clearcoat",
                    "clearcoat_roughness",
                    "alpha_mode",
                    "alpha_cutoff",
                    "normal_texture",
                    "emission_texture",
                    "occlusion_texture",
                    "metallic_roughness_texture"});
  field.exclude("gloss", "shininess");
  SourceMaterial material;
  Material& values = material.values;
  if (const auto f = field.find("model")) values.model = f->choice(models);
  if (const auto f = field.find("shading")) values.shading = f->choice(shadings);
  if (const auto f = field.find("color")) values.color = f->color(true);
  if (const auto f = field.find("specular")) values.specular = f->color();
  if (const auto f = field.find("gloss")) material.shininess = 256.0 * f->number(0.0, 1.0);
  if (const auto f = field.find("shininess")) material.shininess = f->number(0.0, 1e6);
  if (const auto f = field.find("albedo_from_ramp")) values.albedo_from_ramp = f->boolean();

  const auto fraction = [&](const char* key, float& value) {
    if (const auto f = field.find(key)) value = static_cast<float>(f->number(0.0, 1.0));
  };
  const auto map = [&](const char* key, Wrap wrap = Wrap::repeat) {
    const auto f = field.find(key);
    return f ? read_map(*f, wrap, folder, images) : TextureMap{};
  };
  values.color_map = map("texture");
  values.ramp = map("ramp", Wrap::clamp);
  values.normal_map = map("normal_texture");
  values.occlusion_map = map("occlusion_texture");
  values.emission_map = map("emission_texture");
  values.metallic_map = values.roughness_map = map("metallic_roughness_texture");
  values.roughness_map.channel = 1;
  values.metallic_map.channel = 2;

  // A map multiplies its factor, so a map given alone needs a factor of 1.
  if (values.emission_map) values.emission = glm::vec3(1.0f);
  if (values.metallic_map) values.metallic = values.roughness = 1.0f;
  if (const auto f = field.find("emission")) values.emission = f->color();
  fraction("metallic", values.metallic);
  fraction("roughness", values.roughness);
  fraction("transmission", values.transmission);
  if (const auto f = field.find("ior")) values.ior = static_cast<float>(f->number(1.0, 1000.0));
  fraction("specular_strength", values.specular_strength);
  if (const auto f = field.find("specular_tint")) values.specular_tint = f->color();
  if (const auto f = field.find("attenuation_color")) {
    material.attenuation_color = glm::min(f->color(), 1.0f);
    material.attenuation_distance = field.require("attenuation_distance", "0.5").positive();
  } else if (field.find("attenuation_distance")) {
    field.require("attenuation_color", "\"#80c0a0\"");
  }
  if (const auto f = field.find("sheen")) values.sheen = glm::min(f->color(), 1.0f);
  values.sheen_roughness = 0.5f;
  fraction("sheen_roughness", values.sheen_roughness);
  fraction("clearcoat", values.coat);
  fraction("clearcoat_roughness", values.coat_roughness);
  fraction("alpha_cutoff", values.alpha_cutoff);

  if (const auto f = field.find("alpha_mode")) {
    values.alpha_mode = f->choice(alpha_modes);
  } else if (values.color.a < 1.0f) {
    values.alpha_mode = AlphaMode::blend;
  } else {
    material.alpha_from_texture = true;
  }
  return material;
}

}  // namespace shadecast
