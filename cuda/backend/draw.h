#pragma once

#include "bvh/bvh.h"
#include "runtime/stream.h"
#include "scene/scene_data.h"

namespace shadecast {

/// What a drawing kernel reads.
struct DrawJob {
  SceneView scene;
  Bvh bvh;
  View<const Camera> cameras;
};

/// Where the passes go. An empty one is not drawn.
struct DrawTargets {
  View<std::uint32_t> color;
  View<std::uint32_t> albedo;
  View<std::uint32_t> normal;
  View<std::uint32_t> depth;
  View<std::uint32_t> id;
};

/// Queues one launch over all cameras for colour, one for albedo, and one for the other passes.
void draw_passes(Stream& stream, Features features, const DrawJob& job, const DrawTargets& targets);

/// Queues the making of every level but the first of each texture.
void make_mipmaps(Stream& stream, const TextureLayout& layout, const TextureSet& set,
                  View<Rgba8> texels);

}  // namespace shadecast
