#pragma once

#include "import/gltf/document.h"

namespace shadecast::gltf {

inline constexpr std::string_view ktx2_advice =
    "convert its KTX2 textures with `npx @gltf-transform/cli ktxdecompress IN.glb OUT.glb`";

/// Refuses other versions of glTF, and required extensions without which the file cannot be drawn.
/// Notes as repairs the ignored extensions that may change the picture.
void check_version_and_extensions(const Document& document);

/// Notes as repairs the ignored extensions of a material that is in use.
void note_material_extensions(const Value& material, Source& source);

}  // namespace shadecast::gltf
