#pragma once

#include "shaderlab/project/material_file.h"
#include "shaderlab/shader_description.h"

namespace shadecast {

/// A material of one of Unity's stock shaders, in our own models. `values` holds its properties,
/// and gains a warning for each that is not drawn. Its maps index `images`, which may gain some.
SourceMaterial stock_material(const shaderlab::MaterialFile& file, bool linear,
                              ShaderDescription& values, std::vector<SourceImage>& images);

}  // namespace shadecast
