#pragma once

#include <assimp/material.h>

#include <map>
#include <string>

#include "import/common/source.h"

struct aiScene;

namespace shadecast {

/// Whether the start of the file names this program, as its writer.
bool header_names(const Source& source, std::string_view program);

/// Adds materials to the asset, each when it is first used. Images that are not embedded get only
/// their names.
class MaterialConverter {
 public:
  MaterialConverter(const aiScene& scene, Source& source) : scene_(scene), source_(source) {}

  /// From assimp's number to `Mesh::material`.
  int use(unsigned index);

  /// That a material used so far reads.
  int last_uv_set() const { return last_uv_set_; }

  /// Those that are not drawn too.
  void mention_all_textures();

 private:
  SourceMaterial convert(const aiMaterial& original);
  void read_pbr(const aiMaterial& original, SourceMaterial& material);
  /// The first of `types` that the material has.
  TextureMap read_map(const aiMaterial& original, std::initializer_list<aiTextureType> types);
  int use_image(const std::string& name);

  const aiScene& scene_;
  Source& source_;
  std::map<unsigned, int> materials_;
  std::map<std::string, int> images_;
  int last_uv_set_ = 0;
};

}  // namespace shadecast
