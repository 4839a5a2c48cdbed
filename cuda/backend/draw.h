#pragma once

#include "bvh/bvh.h"
#include "film/pass_set.h"
#include "runtime/extent.h"
#include "runtime/stream.h"
#include "scene/scene_data.h"

namespace shadecast {

/// What a drawing kernel reads.
struct DrawJob {
  SceneView scene;
  Bvh bvh;
  View<const Camera> cameras;

  Extent extent() const {
    return {scene.image.width, scene.image.height, static_cast<int>(cameras.size())};
  }
};

/// Queues one launch over all cameras for each sampled pass, and one for all `centre` passes.
void draw_passes(Stream& stream, Features features, const DrawJob& job, const PassImages& images);

/// Queues the solving of the scene's surfels, which it sees as `job.scene.surfels.surfels`.
void bake_surfels(Stream& stream, const DrawJob& job, View<Surfel> surfels);

/// Queues the making of every level but the first of each texture.
void make_mipmaps(Stream& stream, const TextureLayout& layout, const TextureSet& set,
                  View<Rgba8> texels);

}  // namespace shadecast
