#pragma once

#include <span>

#include "cpu/embree_scene.h"
#include "kernel/film/pass_set.h"
#include "kernel/raster/visibility_buffer.h"
#include "kernel/wavefront/queue.h"

namespace shadecast {

class BandFilm;
class CpuShaders;
class LazyBake;
struct Purpose;

/// Some rows of one view, and where their hits come from.
struct Band {
  const Frame& frame;
  const SceneView& scene;  ///< The frame's.
  const EmbreeScene& tree;
  LazyBake& bake;
  const Camera& camera;
  const SamplePattern& pattern;
  const PassImages& images;
  std::size_t view;
  int top;
  int bottom;
  VisibilityBuffer visibility;  ///< Without keys, Embree finds the hits.

  std::size_t pixel(int x, int y) const {
    return (view * scene.image.height + y) * scene.image.width + x;
  }

  /// Calls `visit(tracer, hits, x, y)` for each pixel that may show more than the background.
  template <class Visit>
  void for_each_pixel(bool has_ground, const Visit& visit) const {
    // Blocks start at fixed places, so that a pixel's packet is the same in every job.
    const bool is_rasterised = visibility.keys != nullptr;
    const int width = is_rasterised ? scene.image.width : block_width;
    const int samples = pattern.count();
    for (int row = top; row < bottom; row += block_height) {
      for (int left = camera.first.x / width * width; left < camera.last.x; left += width) {
        const Hit* traced = is_rasterised ? nullptr : trace_block(left, row);
        const glm::ivec2 first = glm::max(glm::ivec2(left, row), camera.first);
        const glm::ivec2 last = glm::min(glm::ivec2(left + width, row + block_height), camera.last);
        for (int y = first.y; y < last.y; ++y) {
          PixelKeys hits = visibility.at(first.x, y);
          for (int x = first.x; x < last.x; ++x, hits.keys += is_rasterised ? samples : 0) {
            const Hit* own =
                is_rasterised ? nullptr : traced + ((y - row) * width + x - left) * samples;
            const bool empty = is_rasterised ? hits.sees_nothing(samples) : sees_nothing(own);
            if (!empty || has_ground) visit(EmbreeTracer{tree, own}, hits, x, y);
          }
        }
      }
    }
  }

 private:
  /// The pixels whose rays are traced together.
  static constexpr int block_width = 4, block_height = 2;

  /// The nearest hit of each sample of each pixel, valid until this thread's next call.
  const Hit* trace_block(int left, int row) const;
  bool sees_nothing(const Hit* own) const;
};

/// `lights` are the scene's.
void draw_picture(const Band& band, std::span<const Light> lights, BandFilm& film);
void draw_blended(const Band& band);
void draw_centres(const Band& band);
void draw_with_shaders(const Band& band, const CpuShaders& shaders, Purpose purpose,
                       std::span<const Light> lights);

}  // namespace shadecast
