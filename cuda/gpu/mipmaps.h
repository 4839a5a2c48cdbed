#pragma once

#include "gpu/runtime/buffers.h"
#include "kernel/scene/scene_data.h"

namespace shadecast {

/// Queues the making of every level but the first of each texture: one launch for each round.
void make_mipmaps(Stream& stream, const TextureLayout& layout, DeviceBuffer<MipmapStep>& steps,
                  const TextureSet& set, View<Rgba8> texels);

}  // namespace shadecast
