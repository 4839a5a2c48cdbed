#pragma once

#include "asset/asset.h"
#include "image/image.h"

namespace shadecast::shaderlab {

/// What Unity has been told about a texture.
struct TextureImport {
  TextureMap map;  ///< Its wrapping and its filter.
  bool normal_map = false;
  bool srgb = true;
  TexelChanges changes;
};

/// From its .meta file.
TextureImport read_texture_import(const Path& meta);

/// A texture that is an object inside a .mat file. Throws unless its pixels are plain bytes.
std::pair<Image, TextureImport> read_inner_texture(const Path& material,
                                                   const std::string& file_id);

}  // namespace shadecast::shaderlab
