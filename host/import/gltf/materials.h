#pragma once

#include <array>
#include <map>
#include <optional>

#include "import/gltf/buffers.h"

namespace shadecast::gltf {

/// A material that is in the asset, and the texture coordinates that its maps read.
struct MaterialUse {
  int index = -1;  ///< Into `Asset::materials`.
  /// The n of the TEXCOORD_n that goes into each of `Mesh::uvs`.
  std::array<std::size_t, max_uv_sets> uv_sets{};
  std::array<bool, max_uv_sets> reads_uvs{};
};

/// Adds materials and their images to the asset, each when it is first used.
class Materials {
 public:
  Materials(Document& document, Buffers& buffers) : document_(document), buffers_(buffers) {}

  /// The material that `reference` indexes. An absent one means the specification's default.
  const MaterialUse& use(const Value& reference);

 private:
  MaterialUse add(const Value& json);
  TextureMap read_map(const Value& info);
  int use_image(const Value& reference);
  int add_image(const Value& json, std::size_t index);

  Document& document_;
  Buffers& buffers_;
  std::map<std::optional<std::size_t>, MaterialUse> materials_;
  std::map<std::size_t, int> images_;
};

}  // namespace shadecast::gltf
