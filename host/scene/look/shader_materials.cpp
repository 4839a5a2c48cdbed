#include "scene/look/shader_materials.h"

#include <algorithm>
#include <cstring>

#include "shaderlab/parse/tokens.h"
#include "shaderlab/shader_description.h"

namespace shadecast {
namespace {

using shaderlab::Cutout;
using shaderlab::Uniform;
using shaderlab::UniformKind;

ShaderSampler make_sampler(const ShaderDescription::Texture& texture, const TextureMap& map) {
  const glm::mat3x2& m = map.transform;
  const glm::vec4 color = texture.color;
  return {map.sampler(),
          texture.normal_map,
          {m[0].x, m[1].x, m[2].x, m[0].y, m[1].y, m[2].y},
          {color.r, color.g, color.b, color.a}};
}

bool reads(const ShaderDescription& shader, const std::string& texture) {
  return std::ranges::any_of(shader.compiled->generated().uniforms, [&](const Uniform& uniform) {
    return uniform.name == texture || uniform.name == texture + "_TexelSize";
  });
}

/// Unity reads a name such as sampler_linear_clampU_repeatV for its words, in any order and case.
std::optional<TextureMap> state_named(const std::string& written) {
  const std::string name = shaderlab::lower(written);
  TextureMap state{.nearest = name.find("point") != std::string::npos};
  bool names_wrap = false;
  for (const auto& [word, wrap] :
       {std::pair("repeat", Wrap::repeat), {"clamp", Wrap::clamp}, {"mirror", Wrap::mirror}}) {
    for (std::size_t at = name.find(word); at != std::string::npos; at = name.find(word, at + 1)) {
      const char axis = name[at + std::strlen(word)];
      if (axis != 'v' && axis != 'w') state.wrap_u = wrap;
      if (axis != 'u' && axis != 'w') state.wrap_v = wrap;
      names_wrap = true;
    }
  }
  return names_wrap ? std::optional(state) : std::nullopt;
}

}  // namespace

std::vector<Stamp> shader_files(const SceneDescription& scene) {
  std::vector<Stamp> files = scene.shader ? scene.shader->files : std::vector<Stamp>();
  files.insert(files.end(), scene.unity_files.begin(), scene.unity_files.end());
  for (const auto& [name, shader] : scene.material_shaders) {
    files.insert(files.end(), shader->files.begin(), shader->files.end());
  }
  return files;
}

const ShaderDescription* shader_of(const SceneDescription& scene, const ObjectDescription& object) {
  const auto own = scene.material_shaders.find(object.material);
  return own != scene.material_shaders.end() ? own->second.get() : scene.shader.get();
}

void ShaderMaterials::warn(const Repair& warning) {
  if (std::ranges::count(repairs_, warning) == 0) repairs_.push_back(warning);
}

void ShaderMaterials::add(std::size_t index, const ShaderDescription& shader,
                          const Material& replaced, const std::vector<SourceImage>* images) {
  for (const Repair& warning : shader.warnings) warn(warning);
  Entry& entry = entries_.emplace_back(Entry{index, &shader});
  const bool keeps = images != nullptr && &shader == scene_.shader.get() && !shader.is_material;
  if (keeps && !shader.has_own_color) entry.kept_color = replaced.color;
  for (const auto& [name, texture] : shader.textures) {
    const TextureMap kept = !keeps                        ? TextureMap{}
                            : name == shader.main_texture ? replaced.color_map
                            : name == "_BumpMap"          ? replaced.normal_map
                                                          : TextureMap{};
    if (!reads(shader, name) || !(texture.map || kept)) continue;
    const std::vector<SourceImage>& source = texture.map ? scene_.images : *images;
    const TextureMap& map = texture.map ? texture.map : kept;
    if (map.uv_set != 0)
      warn({"shader", name + " is a texture for the second UV set; the shader chooses the set"});
    entry.maps[name] = maps_.size();
    maps_.push_back({&source[map.texture], map, texture.srgb, &source == &scene_.images});
  }
}

TextureMap ShaderMaterials::map_of(const Entry& entry, const std::string& property) const {
  const auto found = entry.maps.find(property);
  return found != entry.maps.end() ? maps_[found->second].use : TextureMap{};
}

/// A state is named after the texture whose settings it has, or after the settings themselves.
float ShaderMaterials::sampler_state(const Entry& entry, const std::string& name) const {
  constexpr std::string_view prefix = "sampler";
  const auto texture =
      entry.shader->textures.find(name.starts_with(prefix) ? name.substr(prefix.size()) : "");
  std::optional<TextureMap> state;
  if (texture == entry.shader->textures.end()) {
    state = state_named(name);
  } else if (const TextureMap map =
                 texture->second.map ? texture->second.map : map_of(entry, texture->first)) {
    state = map;
  }
  if (!state) return 0.0f;
  const TextureSampler s = state->sampler();
  return static_cast<float>(1 + s.nearest + 2 * (s.wrap_u + 3 * s.wrap_v)) /
         static_cast<float>(shader_sampler_states);
}

void ShaderMaterials::add_values(const Entry& entry, const Look& look, ShaderLook& shaders) const {
  const ShaderDescription& shader = *entry.shader;
  constexpr std::string_view size_suffix = "_TexelSize";
  for (const Uniform& uniform : shader.compiled->generated().uniforms) {
    const std::string& name = uniform.name;
    std::vector<float> numbers;
    if (uniform.kind == UniformKind::sampler_state) {
      numbers = {sampler_state(entry, name)};
    } else if (uniform.kind == UniformKind::texture) {
      if (const auto texture = shader.textures.find(name); texture != shader.textures.end()) {
        numbers = {static_cast<float>(shaders.samplers.size())};
        shaders.samplers.push_back(make_sampler(texture->second, map_of(entry, name)));
      }
    } else if (name == shader.main_color_name && entry.kept_color &&
               shader.numbers.contains(name)) {
      numbers.assign(&entry.kept_color->x, &entry.kept_color->x + 4);
    } else if (shader.numbers.contains(name)) {
      numbers = shader.numbers.at(name);
    } else if (name.ends_with(size_suffix)) {
      const TextureMap map = map_of(entry, name.substr(0, name.size() - size_suffix.size()));
      const glm::vec2 size =
          map ? glm::vec2(look.textures[map.texture].width, look.textures[map.texture].height)
              : glm::vec2(1.0f);
      numbers = {1.0f / size.x, 1.0f / size.y, size.x, size.y};
    }
    // One number fills a vector.
    numbers.resize(uniform.count, numbers.size() == 1 ? numbers[0] : 0.0f);
    shaders.values.insert(shaders.values.end(), numbers.begin(), numbers.end());
  }
}

// Shadow rays and bounces cannot run a shader. Like Unity's fallback shaders, they go by the usual
// properties. Where those do not tell where it clips, `reshape` adds a mask.
Material ShaderMaterials::stand_in(const Entry& entry) const {
  const ShaderDescription& shader = *entry.shader;
  const shaderlab::GeneratedShader& generated = shader.compiled->generated();
  Material material{.model = Model::lambert,
                    .color = entry.kept_color.value_or(shader.main_color()),
                    .color_map = shader.tiled(map_of(entry, shader.main_texture))};
  const auto cutoff = shader.numbers.find("_Cutoff");
  if (generated.blends) {
    material.alpha_mode = AlphaMode::blend;
    material.color.a = 0.0f;
  } else if (generated.cutout == Cutout::texture || generated.cutout == Cutout::tinted_texture) {
    if (generated.cutout == Cutout::texture) material.color.a = 1.0f;
    material.alpha_mode = AlphaMode::mask;
    material.alpha_cutoff = cutoff != shader.numbers.end() ? cutoff->second[0] : 0.0f;
  }
  return material;
}

void ShaderMaterials::finish(const RenderSpace& space, Look& look) {
  if (entries_.empty()) return;
  // A sampler variable that nothing sets holds 0.
  ShaderLook shaders{.materials = Vector<ShaderMaterial>(look.materials.size()),
                     .samplers = {make_sampler({}, {})},
                     .origin = space.origin,
                     .scale = space.scale};
  for (const Entry& entry : entries_) {
    const auto& compiled = entry.shader->compiled;
    auto program =
        std::ranges::find_if(shaders.programs, [&](auto& known) { return known.code == compiled; });
    if (program == shaders.programs.end()) {
      program = shaders.programs.insert(program, {entry.shader->files[0].path.string(), compiled});
    }
    shaders.materials[entry.index] = {static_cast<int>(program - shaders.programs.begin()),
                                      static_cast<std::uint32_t>(shaders.values.size()),
                                      compiled->generated().traits};
    add_values(entry, look, shaders);
    look.materials[entry.index] = stand_in(entry);
  }
  // tex2Dlod reaches the smaller levels with one sample a pixel too.
  for (const Map& map : maps_) {
    if (map.use) look.textures[map.use.texture].mipmapped = true;
  }
  look.shaders = std::make_shared<const ShaderLook>(std::move(shaders));
}

}  // namespace shadecast
