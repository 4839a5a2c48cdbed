#pragma once

#include "geometry/view.h"
#include "material/color.h"
#include "material/material.h"

namespace shadecast {

HOST_DEVICE inline glm::vec4 to_vector(Texel texel) { return {texel.r, texel.g, texel.b, texel.a}; }

/// All of a scene's textures. Both back ends filter them in software, so that they agree.
struct TextureSet {
  View<const Texture> textures;
  View<const TextureLevel> levels;
  View<const Rgba8> texels;
  View<const float> srgb_table;

  HOST_DEVICE TextureArrays arrays() const {
    return {textures.data(), levels.data(), reinterpret_cast<const unsigned*>(texels.data()),
            srgb_table.data()};
  }

  /// Reads the finest level.
  HOST_DEVICE glm::vec4 sample(const TextureMap& map, glm::vec2 uv) const {
    const TextureArrays set = arrays();
    return to_vector(bilinear(&set, map.sampler(), 0, uv.x, uv.y));
  }

  /// `across` and `up` are the sides of the sample's footprint.
  HOST_DEVICE glm::vec4 sample(const TextureMap& map, glm::vec2 uv, glm::vec2 across,
                               glm::vec2 up) const {
    const TextureArrays set = arrays();
    const float size = footprint_squared(&set, map.texture, across.x, across.y, up.x, up.y);
    const float level = size > 1.0f ? 0.5f * log2f(size) : 0.0f;
    return to_vector(trilinear(&set, map.sampler(), level, uv.x, uv.y));
  }
};

/// Fills one mipmap level with a box filter over the level before it, in linear light. Along an odd
/// side the box covers three texels, the outer ones in part.
struct ShrinkTexel {
  TextureArrays set;
  View<Rgba8> texels;
  TextureLevel from;
  TextureLevel to;
  bool srgb;

  HOST_DEVICE static float weight(int tap, int index, int from_size, int to_size) {
    if (from_size == 1) return tap == 0 ? 1.0f : 0.0f;
    if (from_size == 2 * to_size) return tap < 2 ? 0.5f : 0.0f;
    const int overlap = tap == 0 ? to_size - index : tap == 1 ? to_size : index + 1;
    return static_cast<float>(overlap) / from_size;
  }

  HOST_DEVICE void operator()(std::size_t index) const {
    const int x = static_cast<int>(index) % to.width, y = static_cast<int>(index) / to.width;
    glm::vec4 sum(0.0f);
    for (int row = 0; row < 3; ++row) {
      const float row_weight = weight(row, y, from.height, to.height);
      const std::size_t first =
          from.first_texel + static_cast<std::size_t>(2 * y + row) * from.width + 2 * x;
      for (int column = 0; column < 3 && row_weight > 0.0f; ++column) {
        const float share = row_weight * weight(column, x, from.width, to.width);
        if (share > 0.0f) sum += share * to_vector(texel_at(&set, srgb, first + column));
      }
    }
    texels[to.first_texel + index] = to_bytes(sum, srgb);
  }
};

}  // namespace shadecast
