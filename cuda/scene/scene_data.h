#pragma once

#include <memory>
#include <vector>

#include "scene/scene_view.h"

// A scene as renderers take it: plain arrays in render space, already checked.

namespace shadecast {

template <class T>
using Vector = std::vector<T>;

/// What a BVH is built over.
struct Geometry : GeometryArrays<Vector> {
  Box bounds;
};

struct TextureImage {
  int width = 0;
  int height = 0;
  bool srgb = false;
  bool mipmapped = false;
  std::shared_ptr<const Vector<Rgba8>> texels;

  bool operator==(const TextureImage&) const = default;
};

struct PanoramaImage {
  Vector<TextureLevel> levels;
  Vector<glm::vec3> texels;
};

struct ShaderLook;

/// What can change without a new BVH.
struct Look {
  Vector<std::uint32_t> part_materials;
  Vector<Material> materials;
  Vector<Light> lights;
  Vector<TextureImage> textures;
  std::shared_ptr<const PanoramaImage> panorama = std::make_shared<PanoramaImage>();
  Surroundings surroundings;
  std::shared_ptr<const ShaderLook> shaders;  ///< Null unless a material has a user's shader.

  /// The smaller variant of the shading that can draw this.
  Features features() const;
};

/// Where each texture and its mipmaps go in one array of texels.
struct TextureLayout {
  explicit TextureLayout(const Vector<TextureImage>& images = {});

  Vector<Texture> textures;
  Vector<TextureLevel> levels;
  Vector<float> srgb_table;
  std::size_t texel_count = 0;

  /// Calls `run(texel_count, functor)` for each mipmap level, in the order that they must be made.
  template <class Run>
  void shrink_all(const TextureSet& set, View<Rgba8> texels, Run run) const {
    for (const Texture& texture : textures) {
      for (int i = texture.first_level + 1; i < texture.first_level + texture.level_count; ++i) {
        run(static_cast<std::size_t>(levels[i].width) * levels[i].height,
            ShrinkTexel{set, texels, levels[i - 1], levels[i], texture.srgb});
      }
    }
  }
};

}  // namespace shadecast
