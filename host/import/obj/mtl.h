#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "io/files.h"
#include "kernel/material/material.h"

namespace shadecast {

/// A texture statement, whose file has not been looked for yet.
struct MtlMap {
  std::string file;  ///< Empty if there is no such statement.
  TextureMap use;
  std::optional<std::uint8_t> channel;
  float bump_scale = 1.0f;
};

/// What an MTL file says about one material, before any policy applies.
struct MtlMaterial {
  std::string name;
  Path folder;  ///< Of the library.
  bool from_blender = false;
  std::optional<glm::vec3> ambient, diffuse, specular, emission;
  std::optional<float> shininess, opacity, transparency, illumination, roughness, metallic;
  MtlMap diffuse_map, specular_map, emission_map, opacity_map, roughness_map, metallic_map;
  MtlMap normal_map, bump_map, shininess_map, reflection_map;
  std::vector<std::string> named_files;  ///< Of every texture statement, also those not above.
};

using MtlLibrary = std::unordered_map<std::string, MtlMaterial>;

/// Adds the materials in `content`, the text of `path`. Of two with one name the later wins.
void read_mtl(std::string_view content, const Path& path, MtlLibrary& library);

}  // namespace shadecast
