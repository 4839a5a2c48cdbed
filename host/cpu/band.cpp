#include "cpu/band.h"

#include <algorithm>

namespace shadecast {

const Hit* Band::trace_block(int left, int row) const {
  constexpr int pixels = block_width * block_height;
  static_assert(pixels == EmbreeScene::packet_size);
  if (row + block_height <= camera.first.y || row >= camera.last.y) return nullptr;
  const int samples = pattern.count();
  thread_local std::vector<Ray> ray_storage;
  thread_local std::vector<Hit> hit_storage;
  ray_storage.resize(pixels * samples);
  hit_storage.resize(pixels * samples);
  Ray* rays = ray_storage.data();
  Hit* hits = hit_storage.data();
  for (int sample = 0; sample < samples; ++sample) {
    const glm::vec2 offset = pattern[sample];
    for (int i = 0; i < pixels; ++i) {
      rays[i * samples + sample] =
          camera.ray_through(glm::vec2(left + i % block_width, row + i / block_width) + offset);
    }
  }
  for (int i = 0; i < pixels * samples; i += pixels) tree.nearest(rays + i, hits + i);
  return hits;
}

bool Band::sees_nothing(const Hit* own) const {
  return std::none_of(own, own + pattern.count(), [](const Hit& hit) { return bool(hit); });
}

}  // namespace shadecast
