#pragma once

#include <algorithm>
#include <map>

#include "asset/asset.h"
#include "shaderlab/compile/compiled_shader.h"

namespace shadecast {

/// A user's shader, compiled, with a value for each property.
struct ShaderDescription {
  struct Texture {
    TextureMap map;  ///< Into `SceneDescription::images`. Without one the texture is `color`.
    glm::vec4 color{0.5f};
    bool normal_map = false;
    bool srgb = true;
  };

  std::vector<Stamp> files;  ///< The shader, then all else that decides how it looks.
  std::shared_ptr<const shaderlab::CompiledShader> compiled;
  /// By the uniform's name, in the space that lighting works in.
  std::map<std::string, std::vector<float>> numbers;
  std::map<std::string, Texture> textures;
  std::string main_texture, main_color_name;  ///< Such as _MainTex and _Color.
  bool has_own_color = false;                 ///< The scene gives the main colour.
  bool is_material = false;  ///< It is from a .mat file, so it keeps nothing of an asset's.
  std::vector<Repair> warnings;

  /// Whether it reads one of its own images at the mesh's texture coordinates.
  bool needs_uvs() const {
    return std::ranges::any_of(compiled->generated().uniforms, [&](const auto& uniform) {
      const auto texture = textures.find(uniform.name);
      return uniform.needs_uvs && texture != textures.end() && texture->second.map;
    });
  }

  /// White if it has none.
  glm::vec4 main_color() const {
    const auto found = numbers.find(main_color_name);
    if (found == numbers.end() || found->second.size() != 4) return glm::vec4(1.0f);
    return {found->second[0], found->second[1], found->second[2], found->second[3]};
  }

  /// `map` as a shader sees it that applies the main texture's tiling.
  TextureMap tiled(TextureMap map) const {
    const auto found = numbers.find(main_texture + "_ST");
    if (found == numbers.end() || found->second.size() != 4) return map;
    const std::vector<float>& tiling = found->second;
    map.transform =
        map.transform * glm::mat3(tiling[0], 0, 0, 0, tiling[1], 0, tiling[2], tiling[3], 1);
    return map;
  }
};

}  // namespace shadecast
