#pragma once

#include "kernel/geometry/exponentials.h"
#include "kernel/geometry/view.h"
#include "kernel/material/color.h"
#include "kernel/material/material.h"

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
    const float level = size > 1.0f ? 0.5f * binary_logarithm(size) : 0.0f;
    return to_vector(trilinear(&set, map.sampler(), level, uv.x, uv.y));
  }
};

}  // namespace shadecast
