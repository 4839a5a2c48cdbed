#pragma once

#include <type_traits>

#include "kernel/geometry/sample_pattern.h"
#include "kernel/material/map_spot.h"

// How a `MapSampler` filters. A reader offers `color` and `data`, for maps that hold one or the
// other, and says whether normal maps apply.

namespace shadecast {

/// One trilinear lookup over the spot's footprint.
struct TrilinearReader {
  static constexpr bool bends_normals = true;

  HOST_DEVICE static glm::vec4 data(const ObjectsView& objects, const TextureMap& map,
                                    const MapSpot& spot) {
    return read_map(objects, map, spot);
  }
  HOST_DEVICE static glm::vec4 color(const ObjectsView& objects, const TextureMap& map,
                                     const MapSpot& spot) {
    return read_map(objects, map, spot);
  }
};

/// The places of the samples that share a shading, in a spot's coordinates and from its middle.
struct SampleTaps {
  int count = 0;
  glm::vec2 offsets[max_sharing_samples] = {};
};

/// From an offset in sides of the footprint, to the right and down, to one in a spot's coordinates.
HOST_DEVICE inline glm::vec2 tap_offset(glm::vec2 in_image, glm::vec2 across, glm::vec2 up) {
  const glm::vec2 offset = in_image.x * across - in_image.y * up;
  // On a silhouette the tangent plane runs off to some other part of the texture.
  return {min(max(offset.x, -2.0f), 2.0f), min(max(offset.y, -2.0f), 2.0f)};
}

/// The mipmap level whose texels are nearest in area to the square of `width` times a footprint,
/// whose sides are in texture coordinates. It may be past the last.
HOST_DEVICE inline int nearest_level(TextureLevel base, glm::vec2 across, glm::vec2 up,
                                     float width) {
  const float texels = fabsf(across.x * up.y - across.y * up.x) * base.width * base.height;
  return binary_exponent(max(2.0f * width * width * texels, 1.0f)) >> 1;
}

/// The mean of bilinear lookups at the taps, in that level.
HOST_DEVICE_WHOLE inline glm::vec4 read_taps(const ObjectsView& objects, const TextureMap& map,
                                             const MapSpot& spot, const SampleTaps& taps,
                                             float width) {
  const glm::mat3x2 m = to_texture(objects.geometry, map, spot.triangle);
  const glm::mat2 linear(m[0], m[1]);
  const TextureArrays set = objects.textures.arrays();
  const Texture texture = set.textures[map.texture];
  const int level = glm::min(
      nearest_level(set.levels[texture.first_level], linear * spot.across, linear * spot.up, width),
      texture.level_count - 1);
  glm::vec4 sum(0.0f);
  NOT_UNROLLED
  for (int i = 0; i < taps.count; ++i) {
    const glm::vec2 uv = linear * (spot.at + taps.offsets[i]) + m[2];
    sum += to_vector(bilinear(&set, map.sampler(), level, uv.x, uv.y));
  }
  return sum * (1.0f / taps.count);
}

/// Cycles has no mipmaps: it averages the texture over a pixel's samples. A trilinear filter is
/// visibly softer, most of all on a slanted surface. So this reads colours at each sample of a
/// shading, from a level that is just coarse enough not to alias. Without taps it is trilinear.
struct SupersampledReader {
  static constexpr bool bends_normals = true;

  /// A texel's side against that of a sample's footprint. A map of data is read only in the middle
  /// of the taps, so its texels are as much larger as the area that they cover together.
  static constexpr float texel_width = 0.6f;

  SampleTaps taps;

  HOST_DEVICE glm::vec4 color(const ObjectsView& objects, const TextureMap& map,
                              const MapSpot& spot) const {
    return taps.count == 0 ? read_map(objects, map, spot)
                           : read_taps(objects, map, spot, taps, texel_width);
  }
  HOST_DEVICE glm::vec4 data(const ObjectsView& objects, const TextureMap& map,
                             const MapSpot& spot) const {
    return taps.count == 0
               ? read_map(objects, map, spot)
               : read_taps(objects, map, spot, {1}, texel_width * sqrtf(1.0f * taps.count));
  }
};

/// For light that is about to be blurred: the nearest texel of a level that stays in the cache.
struct CoarseReader {
  static constexpr bool bends_normals = false;
  static constexpr int max_side = 256;

  HOST_DEVICE static glm::vec4 data(const ObjectsView& objects, const TextureMap& map,
                                    const MapSpot& spot) {
    return color(objects, map, spot);
  }
  HOST_DEVICE_WHOLE static glm::vec4 color(const ObjectsView& objects, const TextureMap& map,
                                           const MapSpot& spot) {
    const glm::vec2 uv =
        to_texture(objects.geometry, map, spot.triangle) * glm::vec3(spot.at, 1.0f);
    const TextureArrays set = objects.textures.arrays();
    const Texture texture = set.textures[map.texture];
    const TextureLevel base = set.levels[texture.first_level];
    const int level =
        glm::min(binary_exponent(max(glm::min(base.width, base.height) * (1.0f / max_side), 1.0f)),
                 texture.level_count - 1);
    const Taps at = taps_at(set.levels[texture.first_level + level], uv.x, uv.y,
                            static_cast<int>(map.wrap_u), static_cast<int>(map.wrap_v));
    return to_vector(
        texel_at(&set, texture.srgb,
                 (at.down < 0.5f ? at.top : at.bottom) + (at.across < 0.5f ? at.left : at.right)));
  }
};

template <Features features>
using DefaultReader =
    std::conditional_t<has(features, feature::traced), SupersampledReader, TrilinearReader>;

}  // namespace shadecast
