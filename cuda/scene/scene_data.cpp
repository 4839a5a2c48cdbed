#include "scene/scene_data.h"

#include <algorithm>

namespace shadecast {

Features Look::features() const {
  const bool plain =
      panorama->levels.empty() && surroundings.occlusion_rays == 0 &&
      surroundings.ground_opacity == 0.0f &&
      std::all_of(materials.begin(), materials.end(), [](const Material& material) {
        return is_opaque(material) && !material.single_sided && material.model != Model::pbr;
      });
  return plain ? Features::plain : Features::all;
}

TextureLayout::TextureLayout(const Vector<TextureImage>& images) {
  for (int byte = 0; byte < 256; ++byte) srgb_table.push_back(srgb_to_linear(byte / 255.0f));
  for (const TextureImage& image : images) {
    const int first = static_cast<int>(levels.size());
    for (glm::ivec2 size(image.width, image.height);; size = glm::max(size / 2, 1)) {
      levels.push_back({texel_count, size.x, size.y});
      texel_count += static_cast<std::size_t>(size.x) * size.y;
      if (!image.mipmapped || size == glm::ivec2(1)) break;
    }
    textures.push_back({first, static_cast<int>(levels.size()) - first, image.srgb});
  }
}

}  // namespace shadecast
