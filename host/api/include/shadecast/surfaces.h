#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

// A scene's placed meshes, materials and textures, as flat arrays.

namespace shadecast::v1 {

struct Texture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> texels;  ///< RGBA, in rows from the top. Colours are sRGB.
};

enum class Wrap : std::uint8_t { repeat, clamp, mirror };

struct TextureUse {
  int texture = 0;
  int channel = 0;  ///< Which of RGBA a map of one number reads.
  int uv_set = 0;
  std::array<float, 6> transform{};  ///< Two rows, which multiply (u, v, 1).
  std::array<Wrap, 2> wrap{};
  bool nearest = false;
};

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

/// In glTF's terms. Each map multiplies its factor, and the colour map's alpha the opacity too.
struct SurfaceMaterial {
  std::array<float, 4> color{};  ///< Linear, with the opacity last.
  std::array<float, 3> emission{};
  float metallic = 0.0f;
  float roughness = 0.0f;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.0f;
  std::optional<TextureUse> color_map, opacity_map, metallic_map, roughness_map, normal_map,
      emission_map;
};

/// One part of the id pass: triangles, or a sphere at each position.
struct SurfacePart {
  int object = 0;  ///< Its number in the object pass.
  int material = 0;
  std::vector<float> positions;
  std::vector<std::uint32_t> faces;  ///< Three positions each, counter-clockwise.
  // Each of these is empty, or has an entry for each position.
  std::vector<float> normals;
  std::vector<float> colors;  ///< Linear RGBA.
  std::vector<float> radii;
  std::vector<std::vector<float>> uv_sets;  ///< From the bottom left.
};

struct Surfaces {
  std::vector<SurfacePart> parts;
  std::vector<SurfaceMaterial> materials;
  std::vector<Texture> textures;
};

}  // namespace shadecast::v1
