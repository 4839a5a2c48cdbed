#pragma once

#include "asset/asset.h"
#include "kernel/scene/scene_data.h"

namespace shadecast {

/// Shares the image's texels if there is nothing to change.
TextureImage changed(TextureImage image, const TexelChanges& changes);

}  // namespace shadecast
