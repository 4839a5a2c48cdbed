#pragma once

#include <optional>

#include "shaderlab/reshape/shells.h"

namespace shadecast {

/// A shadow ray cannot run a shader. So each body runs once over a patch of texels for each of its
/// triangles, which gets `mask_uvs` into that. Nothing if no body has a hole.
std::optional<TextureImage> trace_shadow_mask(const Scene& scene, ShaderCalls& calls,
                                              std::span<Shell* const> bodies, const Limits& limits);

}  // namespace shadecast
