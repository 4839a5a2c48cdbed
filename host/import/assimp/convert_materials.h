#pragma once

#include <assimp/material.h>

#include <map>
#include <string>

#include "import/common/source.h"

struct aiScene;

namespace shadecast {

/// Adds materials to the asset, each when it is first used. Images that are not embedded get only
/// their names.
class MaterialConverter {
 public:
  MaterialConverter(const aiScene& scene, Source& source) : scene_(scene), source_(source) {}

  /// From assimp's number to `Mesh::material`.
  int use(unsigned index);

  /// Whether a material used so far does.
  bool reads_second_uvs() const { return reads_second_uvs_; }

 private:
  SourceMaterial convert(const aiMaterial& original);
  /// The first of `types` that the material has.
  TextureMap read_map(const aiMaterial& original, std::initializer_list<aiTextureType> types);
  int use_image(const std::string& name);

  const aiScene& scene_;
  Source& source_;
  std::map<unsigned, int> materials_;
  std::map<std::string, int> images_;
  bool reads_second_uvs_ = false;
};

}  // namespace shadecast
