#pragma once

#include "shaderlab/parse/shader_file.h"

namespace shadecast::shaderlab {

/// A shader that comes with Unity. Its materials are drawn with our own models, so all that we have
/// of it is the properties that its materials are read for.
struct StockShader {
  enum class Lighting : std::uint8_t { unlit, simple, metallic, specular };

  std::string_view name;
  std::string_view id;  ///< Its GUID, or its file ID among the resources that are built in.
  Lighting lighting;
  std::string_view keywords;  ///< That are always on.
  std::array<std::string_view, 3> properties;

  ShaderFile file() const;
};

/// Null if it is not one that is drawn.
const StockShader* stock_shader(std::string_view id);

}  // namespace shadecast::shaderlab
