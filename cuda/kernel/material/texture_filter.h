#pragma once

#include "kernel/geometry/vectors.h"

// Texture filtering, for built-in models and users' shaders alike. The marked part heads every
// generated shader, so it keeps to what is both C and C++.

namespace shadecast {

// BEGIN SHARED
/// One mipmap level in the scene's texel array, rows from the top.
struct TextureLevel {
  unsigned long long first_texel;
  int width;
  int height;
};

struct Texture {
  int first_level;
  int level_count;
  int srgb;  ///< Decode its colour channels before filtering.
};

struct TextureArrays {
  const struct Texture* textures;
  const struct TextureLevel* levels;
  const unsigned* texels;   ///< RGBA, red lowest.
  const float* srgb_table;  ///< Linear values of the 256 sRGB bytes.
};

enum WrapMode { wrap_repeat, wrap_clamp, wrap_mirror };

struct TextureSampler {
  int texture;
  int wrap_u;
  int wrap_v;
  int nearest;  ///< Magnifies without filtering.
};

struct Texel {
  float r, g, b, a;
};

/// For an `i` from -1 to twice the size.
HOST_DEVICE inline int wrapped(int i, int size, int wrap) {
  if (i >= 0 && i < size) return i;
  if (wrap == wrap_clamp) return i < 0 ? 0 : size - 1;
  if (i == 2 * size) return 0;
  if (wrap == wrap_mirror) return i < 0 ? 0 : 2 * size - 1 - i;
  return i < 0 ? size - 1 : i - size;
}

/// Brings any coordinate, NaN too, into 0..2 without changing what it samples.
HOST_DEVICE inline float reduced(float u, int wrap) {
  if (u >= 0.0f && u <= 1.0f) return u;
  return wrap == wrap_clamp ? saturated(u) : 2.0f * saturated(0.5f * u - floorf(0.5f * u));
}

/// floorf for x >= -1, which older x86 has no instruction for.
HOST_DEVICE inline int floor_to_int(float x) { return (int)(x + 1.0f) - 1; }

/// The rows and columns of a bilinear lookup, and the weights of the right and the lower ones.
struct Taps {
  unsigned long long top, bottom;
  int left, right;
  float across, down;
};

/// Texel centres lie at (i + 0.5) / n, and the origin at the bottom left.
HOST_DEVICE inline struct Taps taps_at(struct TextureLevel level, float u, float v, int wrap_u,
                                       int wrap_v) {
  const float x = reduced(u, wrap_u) * level.width - 0.5f;
  const float y = reduced(1.0f - v, wrap_v) * level.height - 0.5f;
  const int column = floor_to_int(x), row = floor_to_int(y);
  const unsigned long long width = level.width;
  const struct Taps taps = {level.first_texel + width * wrapped(row, level.height, wrap_v),
                            level.first_texel + width * wrapped(row + 1, level.height, wrap_v),
                            wrapped(column, level.width, wrap_u),
                            wrapped(column + 1, level.width, wrap_u),
                            x - column,
                            y - row};
  return taps;
}

HOST_DEVICE inline struct Texel between(struct Texel a, struct Texel b, float t) {
  const float s = 1.0f - t;
  const struct Texel mixed = {s * a.r + t * b.r, s * a.g + t * b.g, s * a.b + t * b.b,
                              s * a.a + t * b.a};
  return mixed;
}

HOST_DEVICE inline struct Texel texel_of(const struct TextureArrays* set, int srgb,
                                         unsigned bytes) {
  const int r = bytes & 255u, g = bytes >> 8 & 255u, b = bytes >> 16 & 255u;
  const float per_level = 1.0f / 255.0f, alpha = (float)(int)(bytes >> 24) * per_level;
  if (srgb) {
    const struct Texel decoded = {set->srgb_table[r], set->srgb_table[g], set->srgb_table[b],
                                  alpha};
    return decoded;
  }
  const struct Texel plain = {r * per_level, g * per_level, b * per_level, alpha};
  return plain;
}

HOST_DEVICE inline struct Texel texel_at(const struct TextureArrays* set, int srgb,
                                         unsigned long long index) {
  return texel_of(set, srgb, set->texels[index]);
}

HOST_DEVICE inline struct Texel bilinear(const struct TextureArrays* set,
                                         struct TextureSampler sampler, int level, float u,
                                         float v) {
  const struct Texture texture = set->textures[sampler.texture];
  struct Taps at =
      taps_at(set->levels[texture.first_level + level], u, v, sampler.wrap_u, sampler.wrap_v);
  if (sampler.nearest && level == 0) {
    at.across = at.across >= 0.5f ? 1.0f : 0.0f;
    at.down = at.down >= 0.5f ? 1.0f : 0.0f;
  }
  const int srgb = texture.srgb;
  return between(between(texel_at(set, srgb, at.top + at.left),
                         texel_at(set, srgb, at.top + at.right), at.across),
                 between(texel_at(set, srgb, at.bottom + at.left),
                         texel_at(set, srgb, at.bottom + at.right), at.across),
                 at.down);
}

/// The square of the longer side, in texels, of a footprint with these two sides.
HOST_DEVICE inline float footprint_squared(const struct TextureArrays* set, int texture, float du_a,
                                           float dv_a, float du_b, float dv_b) {
  const struct TextureLevel base = set->levels[set->textures[texture].first_level];
  du_a *= base.width, dv_a *= base.height, du_b *= base.width, dv_b *= base.height;
  return max(du_a * du_a + dv_a * dv_a, du_b * du_b + dv_b * dv_b);
}

/// Williams 1983. `level` is at least 0.
HOST_DEVICE inline struct Texel trilinear(const struct TextureArrays* set,
                                          struct TextureSampler sampler, float level, float u,
                                          float v) {
  level = min(level, set->textures[sampler.texture].level_count - 1.0f);
  const int fine = (int)level;
  const struct Texel color = bilinear(set, sampler, fine, u, v);
  return level > fine ? between(color, bilinear(set, sampler, fine + 1, u, v), level - fine)
                      : color;
}
// END SHARED

}  // namespace shadecast
