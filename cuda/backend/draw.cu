#include "backend/draw.h"

#include <cstring>

#include "bvh/traverse.h"
#include "integrator/pixel.h"
#include "runtime/launch.h"

namespace shadecast {
namespace {

template <class T>
HOST_DEVICE std::uint32_t bits_of(T value) {
  static_assert(sizeof(T) == sizeof(std::uint32_t));
  std::uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

template <Features features, Quantity quantity>
struct ShadePixel {
  DrawJob job;
  Extent extent;
  View<std::uint32_t> images;

  HOST_DEVICE void operator()(PixelIndex at) const {
    images[extent.offset(at)] = bits_of(shade_pixel<features, quantity>(
        job.scene, BvhTracer<>{job.bvh}, job.cameras[at.view], at.x, at.y));
  }
};

template <Features features>
struct ProbePixel {
  DrawJob job;
  Extent extent;
  DrawTargets targets;

  HOST_DEVICE void operator()(PixelIndex at) const {
    const PixelGeometry found =
        probe_pixel<features>(job.scene, BvhTracer<>{job.bvh}, job.cameras[at.view], at.x, at.y);
    const std::size_t pixel = extent.offset(at);
    if (!targets.normal.empty()) targets.normal[pixel] = bits_of(found.normal);
    if (!targets.depth.empty()) targets.depth[pixel] = bits_of(found.depth);
    if (!targets.id.empty()) targets.id[pixel] = found.id;
  }
};

template <Features features>
void draw_with(Stream& stream, const DrawJob& job, const DrawTargets& targets) {
  const Extent extent{job.scene.image.width, job.scene.image.height,
                      static_cast<int>(job.cameras.size())};
  if (!targets.color.empty()) {
    launch("cast and shade", stream, extent,
           ShadePixel<features, Quantity::color>{job, extent, targets.color});
  }
  if (!targets.albedo.empty()) {
    launch("albedo", stream, extent,
           ShadePixel<features, Quantity::albedo>{job, extent, targets.albedo});
  }
  if (!targets.normal.empty() || !targets.depth.empty() || !targets.id.empty()) {
    launch("normal, depth and id", stream, extent, ProbePixel<features>{job, extent, targets});
  }
}

}  // namespace

void draw_passes(Stream& stream, Features features, const DrawJob& job,
                 const DrawTargets& targets) {
  if (features == Features::plain) return draw_with<Features::plain>(stream, job, targets);
  draw_with<Features::all>(stream, job, targets);
}

void make_mipmaps(Stream& stream, const TextureLayout& layout, const TextureSet& set,
                  View<Rgba8> texels) {
  layout.shrink_all(set, texels, [&](std::size_t count, const ShrinkTexel& shrink) {
    launch("mipmap", stream, count, shrink);
  });
}

}  // namespace shadecast
