#pragma once

#include "shaderlab/project/material_file.h"
#include "shaderlab/shader_description.h"

namespace shadecast {

/// A material of one of Unity's stock shaders, in our own models.
struct StockMaterial {
  SourceMaterial material;
  std::set<std::string> properties;  ///< Those that it depends on.
};

/// The keywords that a stock shader's material is read for.
inline constexpr std::string_view stock_keywords[] = {
    "_EMISSION",       "_ALPHATEST_ON", "_ALPHABLEND_ON", "_SURFACE_TYPE_TRANSPARENT",
    "_SPECULAR_COLOR", "_SPECGLOSSMAP"};

/// Changes the keywords as Unity's inspector does when a user sets this property.
void follow_property(const std::string& name, std::set<std::string>& keywords);

/// `values` holds the properties, and gains a warning for each that is not drawn. The maps index
/// `images`, which may gain some.
StockMaterial stock_material(const shaderlab::MaterialFile& file, bool linear,
                             ShaderDescription& values, std::vector<SourceImage>& images);

}  // namespace shadecast
