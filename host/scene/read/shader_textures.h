#pragma once

#include "scene/read/json_field.h"
#include "shaderlab/project/material_file.h"
#include "shaderlab/shader_description.h"

// The textures of a shader that are not given as one file's name. Each adds its image to `images`.

namespace shadecast {

/// A list of six files, which go into `files`. They become one strip.
TextureMap read_cube_faces(const Field& field, const Path& folder, std::vector<SourceImage>& images,
                           std::vector<Stamp>& files);

/// Throws for a file whose faces are separate images, of which decoding gives only the first.
void require_whole_cube(const SourceImage& image);

/// A material's scale and offset for a texture.
glm::mat3x2 saved_tiling(const shaderlab::MaterialFile& material, const std::string& name);

/// Gives the shader the texture that a material has for a property, as its .meta imports it. One
/// that cannot be had leaves the default and a warning, as a missing one does in Unity.
void read_saved_texture(shaderlab::MaterialFile& material, const shaderlab::Property& property,
                        std::vector<SourceImage>& images, ShaderDescription& shader);

}  // namespace shadecast
