#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <initializer_list>

#include "kernel/material/lighting.h"
#include "kernel/material/texture_filter.h"

namespace shadecast {

/// Where the lighting model is evaluated.
enum class Shading : std::uint8_t { pixel, vertex, flat };

/// As in glTF: alpha is ignored, compared with a cutoff, or blended.
enum class AlphaMode : std::uint8_t { opaque, mask, blend };

enum class Wrap : std::uint8_t { repeat = wrap_repeat, clamp = wrap_clamp, mirror = wrap_mirror };

inline constexpr int max_uv_sets = 4;  ///< That one material can read.

/// A material's use of a texture.
struct TextureMap {
  static constexpr int none = -1;
  static constexpr std::uint8_t luminance = 4;  ///< A `channel` that only files' materials have.

  int texture = none;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  std::uint8_t uv_set = 0;   ///< Below `max_uv_sets`.
  std::uint8_t channel = 0;  ///< Which of RGBA a map of one number reads.
  bool nearest = false;      ///< Magnifies without filtering.
  /// Applied to (u, v, 1). The origin is at the bottom left both before and after.
  glm::mat3x2 transform{1.0f, 0.0f, 0.0f, 1.0f, 0.0f, 0.0f};

  HOST_DEVICE explicit operator bool() const { return texture != none; }

  /// Whether the two differ at most in their channel.
  HOST_DEVICE bool reads_as(const TextureMap& other) const {
    return texture == other.texture && wrap_u == other.wrap_u && wrap_v == other.wrap_v &&
           uv_set == other.uv_set && nearest == other.nearest && transform == other.transform;
  }

  HOST_DEVICE TextureSampler sampler() const {
    return {texture, static_cast<int>(wrap_u), static_cast<int>(wrap_v), nearest};
  }
};

/// Each map multiplies the factor of the same name.
struct Material {
  Model model = Model::blinn_phong;
  Shading shading = Shading::pixel;
  AlphaMode alpha_mode = AlphaMode::opaque;
  bool albedo_from_ramp = false;
  /// KHR_materials_pbrSpecularGlossiness: `specular` is the reflectance at normal incidence,
  /// 1 - `roughness` is the glossiness, and the alpha of `specular_map` multiplies that.
  bool specular_glossiness = false;
  /// Whether that reflectance holds at every angle, as it does when Blender reads that extension.
  bool even_reflectance = false;
  /// A glTF material without `doubleSided`. Its back faces give way to what lies behind them.
  bool single_sided = false;
  bool culled = false;  ///< The camera sees no back face.
  bool has_nearest_map = false;

  glm::vec4 color{1.0f};
  glm::vec3 specular{1.0f};
  glm::vec3 emission{0.0f};
  float shininess = 0.0f;
  float alpha_cutoff = 0.5f;
  float metallic = 0.0f;
  float roughness = 0.5f;
  float transmission = 0.0f;
  float ior = 1.5f;
  float specular_strength = 1.0f;
  glm::vec3 specular_tint{1.0f};
  glm::vec3 absorption{0.0f};  ///< Inside glass, for each unit of distance.
  float normal_scale = 1.0f;
  float occlusion_strength = 1.0f;
  glm::vec3 sheen{0.0f};
  float sheen_roughness = 0.0f;
  float coat = 0.0f;
  float coat_roughness = 0.0f;
  float coat_normal_scale = 1.0f;

  TextureMap color_map;
  TextureMap ramp;
  TextureMap specular_map;
  TextureMap emission_map;
  TextureMap opacity_map;            ///< One number.
  TextureMap transmission_map;       ///< One number.
  TextureMap metallic_map;           ///< One number.
  TextureMap roughness_map;          ///< One number.
  TextureMap occlusion_map;          ///< One number.
  TextureMap normal_map;             ///< Tangent space, green towards +v.
  TextureMap specular_strength_map;  ///< One number.
  TextureMap specular_tint_map;
  TextureMap sheen_map;
  TextureMap sheen_roughness_map;  ///< One number.
  TextureMap coat_map;             ///< One number.
  TextureMap coat_roughness_map;   ///< One number.
  TextureMap coat_normal_map;
};

HOST_DEVICE inline bool is_opaque(const Material& material) {
  return material.alpha_mode == AlphaMode::opaque && material.transmission == 0.0f;
}

/// Whether its colour may jump within a pixel of a smooth surface, where no mipmap filters it.
HOST_DEVICE inline bool has_sharp_steps(const Material& material) {
  return material.ramp || material.has_nearest_map;
}

/// Emitters are sampled in proportion to this, times their area.
HOST_DEVICE inline float emitter_brightness(const Material& material) {
  return material.emission.r + material.emission.g + material.emission.b;
}

/// Calls `visit(map, holds_colour)` for each map of a material.
template <class AnyMaterial, class Visit>
void for_each_map(AnyMaterial& m, Visit visit) {
  for (auto* map : {&m.color_map, &m.ramp, &m.specular_map, &m.emission_map, &m.sheen_map,
                    &m.specular_tint_map}) {
    visit(*map, true);
  }
  for (auto* map : {&m.opacity_map, &m.transmission_map, &m.metallic_map, &m.roughness_map,
                    &m.occlusion_map, &m.normal_map, &m.sheen_roughness_map, &m.coat_map,
                    &m.coat_roughness_map, &m.coat_normal_map, &m.specular_strength_map}) {
    visit(*map, false);
  }
}

}  // namespace shadecast
