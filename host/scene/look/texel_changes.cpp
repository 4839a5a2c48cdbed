#include "scene/look/texel_changes.h"

#include "kernel/material/color.h"

namespace shadecast {
namespace {

glm::vec4 as_floats(Rgba8 texel) { return glm::vec4(texel.r, texel.g, texel.b, texel.a) / 255.0f; }

float gray_of(Rgba8 texel) { return static_cast<float>(texel.r + texel.g + texel.b) / 765.0f; }

/// Unity does not publish its scale. Here white stands an eighth of the bumpiness above black,
/// where the image is 1 wide and 1 high. Rows run from the top, and the image repeats.
glm::vec3 normal_of_heights(const TextureImage& image, int x, int y, float bumpiness) {
  const auto height = [&](int right, int down) {
    const std::size_t row = (y + down + image.height) % image.height;
    return gray_of((*image.texels)[row * image.width + (x + right + image.width) % image.width]);
  };
  const glm::vec2 slope = glm::vec2(height(1, 0) - height(-1, 0), height(0, -1) - height(0, 1)) *
                          glm::vec2(image.width, image.height) * (bumpiness / 16.0f);
  return glm::normalize(glm::vec3(-slope, 1.0f));
}

}  // namespace

TextureImage changed(TextureImage image, const TexelChanges& changes) {
  if (changes == TexelChanges{}) return image;
  Vector<Rgba8> texels = *image.texels;
  Rgba8* texel = texels.data();
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x, ++texel) {
      glm::vec4 value = as_floats(*texel);
      if (changes.bumpiness)
        value = {0.5f + 0.5f * normal_of_heights(image, x, y, *changes.bumpiness), 1.0f};
      if (changes.flips_green) value.g = 1.0f - value.g;
      if (changes.drops_alpha) value.a = 1.0f;
      if (changes.alpha_from_gray) value.a = gray_of(*texel);
      if (changes.decodes_srgb) value = {srgb_to_linear(value), value.a};
      if (changes.smoothness) value.a = 1.0f - *changes.smoothness * value.a;
      *texel = to_bytes(value, false);
    }
  }
  image.texels = std::make_shared<const Vector<Rgba8>>(std::move(texels));
  return image;
}

}  // namespace shadecast
