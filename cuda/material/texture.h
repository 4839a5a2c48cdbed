#pragma once

#include "geometry/view.h"
#include "material/color.h"
#include "material/material.h"

namespace shadecast {

/// One mipmap level in the scene's texel array, rows from the top.
struct TextureLevel {
  std::size_t first_texel;
  int width;
  int height;
};

struct Texture {
  int first_level;
  int level_count;
  bool srgb;  ///< Decode its colour channels before filtering.
};

HOST_DEVICE inline int wrapped(int i, int size, Wrap wrap) {
  if (i >= 0 && i < size) return i;
  if (wrap == Wrap::clamp) return i < 0 ? 0 : size - 1;
  const int period = wrap == Wrap::mirror ? 2 * size : size;
  i %= period;
  if (i < 0) i += period;
  return i < size ? i : period - 1 - i;
}

/// Brings a coordinate near 0..1 without changing what it samples, so that texel numbers fit an
/// int.
HOST_DEVICE inline float reduced(float u, Wrap wrap) {
  if (u >= 0.0f && u <= 1.0f) return u;
  return wrap == Wrap::clamp ? saturated(u) : 2.0f * saturated(0.5f * u - floorf(0.5f * u));
}

/// floorf for x >= -1, which older x86 has no instruction for.
HOST_DEVICE inline int floor_to_int(float x) { return static_cast<int>(x + 1.0f) - 1; }

/// All of a scene's textures. Both back ends filter with this code, so that they agree.
struct TextureSet {
  View<const Texture> textures;
  View<const TextureLevel> levels;
  View<const Rgba8> texels;
  View<const float> srgb_table;  ///< Linear values of the 256 sRGB bytes.

  HOST_DEVICE glm::vec4 texel(const TextureLevel& level, bool srgb, int x, int y) const {
    const Rgba8 c = texels[level.first_texel + static_cast<std::size_t>(y) * level.width + x];
    constexpr float per_level = 1.0f / 255.0f;
    if (srgb) return {srgb_table[c.r], srgb_table[c.g], srgb_table[c.b], c.a * per_level};
    return glm::vec4(c.r, c.g, c.b, c.a) * per_level;
  }

  /// Bilinear, with texel centres at (i + 0.5) / n and the origin at the bottom left.
  HOST_DEVICE glm::vec4 sample_level(const TextureMap& map, int level_index, glm::vec2 uv) const {
    const Texture texture = textures[map.texture];
    const TextureLevel level = levels[texture.first_level + level_index];
    const glm::vec2 at(reduced(uv.x, map.wrap_u) * level.width - 0.5f,
                       reduced(1.0f - uv.y, map.wrap_v) * level.height - 0.5f);
    const int x = floor_to_int(at.x), y = floor_to_int(at.y);
    glm::vec2 f = at - glm::vec2(x, y);
    if (map.nearest && level_index == 0) f = {f.x >= 0.5f, f.y >= 0.5f};
    const int left = wrapped(x, level.width, map.wrap_u);
    const int right = wrapped(x + 1, level.width, map.wrap_u);
    const int top = wrapped(y, level.height, map.wrap_v);
    const int bottom = wrapped(y + 1, level.height, map.wrap_v);
    const bool srgb = texture.srgb;
    return glm::mix(
        glm::mix(texel(level, srgb, left, top), texel(level, srgb, right, top), f.x),
        glm::mix(texel(level, srgb, left, bottom), texel(level, srgb, right, bottom), f.x), f.y);
  }

  /// Trilinear (Williams 1983). `across` and `down` are the sides of the sample's footprint.
  HOST_DEVICE glm::vec4 sample(const TextureMap& map, glm::vec2 uv, glm::vec2 across,
                               glm::vec2 down) const {
    const Texture texture = textures[map.texture];
    const TextureLevel base = levels[texture.first_level];
    across *= glm::vec2(base.width, base.height);
    down *= glm::vec2(base.width, base.height);
    const float texels_squared = greater(glm::dot(across, across), glm::dot(down, down));
    const float level = texels_squared > 1.0f
                            ? lesser(0.5f * log2f(texels_squared), texture.level_count - 1.0f)
                            : 0.0f;
    const int fine = static_cast<int>(level);
    const float blend = level - fine;
    const glm::vec4 color = sample_level(map, fine, uv);
    return blend > 0.0f ? glm::mix(color, sample_level(map, fine + 1, uv), blend) : color;
  }
};

/// Fills one mipmap level with a box filter over the level before it, in linear light. Along an odd
/// side the box covers three texels, the outer ones in part.
struct ShrinkTexel {
  TextureSet set;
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
      for (int column = 0; column < 3 && row_weight > 0.0f; ++column) {
        const float share = row_weight * weight(column, x, from.width, to.width);
        if (share > 0.0f) sum += share * set.texel(from, srgb, 2 * x + column, 2 * y + row);
      }
    }
    texels[to.first_texel + index] = to_bytes(sum, srgb);
  }
};

}  // namespace shadecast
