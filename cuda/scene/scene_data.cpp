#include "scene/scene_data.h"

namespace shadecast {

std::size_t Geometry::triangle_count() const {
  std::size_t count = 0;
  for_each_run([&](const SharedMesh& run, const MeshInstance*) { count += run.triangle_count; });
  return count;
}

Features Look::features() const {
  Features used = panorama->levels.empty() ? 0 : feature::pbr;
  if (occlusion.rays > 0 || occlusion.ground_opacity > 0.0f) used |= feature::occlusion;
  for (const Material& material : materials) {
    if (!is_opaque(material) || material.single_sided) used |= feature::layers;
    if (material.model == Model::pbr) used |= feature::pbr;
  }
  return used;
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
