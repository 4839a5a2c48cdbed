#pragma once

#include <array>
#include <set>

#include "shaderlab/parse/shader_file.h"
#include "shaderlab/project/stock_shaders.h"
#include "shaderlab/project/unity_project.h"

namespace shadecast::shaderlab {

/// A Unity material. Its text is only ever compared: names with the shader's own, and GUIDs with
/// those of the project's files.
struct MaterialFile {
  struct Texture {
    std::string guid;  ///< Of its file, if it has one.
    std::array<double, 2> scale{1.0, 1.0};
    std::array<double, 2> offset{};
    Path holder;          ///< With no GUID, the material file that has the texture inside it.
    std::string file_id;  ///< Of that object.

    bool is_assigned() const { return !guid.empty() || !holder.empty(); }
  };

  UnityProject project;
  std::vector<Path>
      files;    ///< The material, those that it is a variant of, and the shader's .meta.
  Path shader;  ///< Empty with a stock shader.
  const StockShader* stock = nullptr;
  std::map<std::string, double> numbers;
  std::map<std::string, std::array<double, 4>> vectors;  ///< And colours.
  std::map<std::string, Texture> textures;
  std::set<std::string> mentioned_guids;  ///< Also of slots that are unused or overridden.
  std::set<std::string> keywords;
  std::set<std::string> disabled_light_modes;  ///< In lower case.

  ShaderFile read_shader() const {
    return stock != nullptr ? stock->file() : read_shader_file(shader);
  }

  /// What is saved for a property that is no texture, or else its default. A material keeps the
  /// values of the shaders that it had before, which may have had the name for another type.
  std::array<double, 4> value_of(const Property& property) const;
};

/// Whether a GUID is that of the resources which come with Unity.
inline bool is_built_in(std::string_view guid) { return guid.starts_with("0000000000000000"); }

MaterialFile read_material_file(const Path& path);

}  // namespace shadecast::shaderlab
