#pragma once

#include "kernel/material/texture.h"

namespace shadecast {

/// One mipmap level to be made, from one that is up to four levels finer.
struct MipmapStep {
  TextureLevel from;
  TextureLevel to;
  bool srgb;
  std::size_t first_index;  ///< Of its first texel, among those of its round.
};

/// Makes one texel with a box filter, in linear light. Where the sizes do not divide, the box
/// covers its outer texels in part.
HOST_DEVICE inline Rgba8 shrunk_texel(const TextureArrays& set, const MipmapStep& step, int x,
                                      int y) {
  const TextureLevel from = step.from, to = step.to;
  const auto texel = [&](std::size_t index) { return to_vector(texel_at(&set, step.srgb, index)); };
  if (from.width == 2 * to.width && from.height == 2 * to.height) {
    const std::size_t top = from.first_texel + 2 * (static_cast<std::size_t>(y) * from.width + x);
    const std::size_t bottom = top + from.width;
    return to_bytes(0.25f * (texel(top) + texel(top + 1) + texel(bottom) + texel(bottom + 1)),
                    step.srgb);
  }
  // Counted from the box's first texel, where floats are precise in an image of any size.
  const auto start = [](int at, int from_size, int to_size, float& cut) {
    const auto scaled = static_cast<std::uint64_t>(at) * from_size;
    cut = static_cast<float>(scaled % to_size) / to_size;
    return static_cast<int>(scaled / to_size);
  };
  glm::vec2 low;
  const int left = start(x, from.width, to.width, low.x);
  const int top = start(y, from.height, to.height, low.y);
  const glm::vec2 size = glm::vec2(from.width, from.height) / glm::vec2(to.width, to.height);
  const glm::ivec2 taps =
      glm::min(glm::ivec2(glm::ceil(low + size)), glm::ivec2(from.width - left, from.height - top));
  const auto share = [](int tap, float first, float last) {
    return min(tap + 1.0f, last) - max(tap, first);
  };
  glm::vec4 sum(0.0f);
  for (int row = 0; row < taps.y; ++row) {
    const std::size_t first =
        from.first_texel + static_cast<std::size_t>(top + row) * from.width + left;
    glm::vec4 line(0.0f);
    for (int i = 0; i < taps.x; ++i) line += share(i, low.x, low.x + size.x) * texel(first + i);
    sum += share(row, low.y, low.y + size.y) * line;
  }
  return to_bytes(sum * (1.0f / (size.x * size.y)), step.srgb);
}

}  // namespace shadecast
