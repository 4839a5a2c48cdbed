#include "gpu/mipmaps.h"

#include "gpu/runtime/launch.h"

namespace shadecast {
namespace {

struct ShrinkTexel {
  TextureArrays set;
  View<Rgba8> texels;
  View<const MipmapStep> steps;
  std::uint32_t first_step;
  std::uint32_t last_step;

  HOST_DEVICE void operator()(std::size_t index) const {
    std::uint32_t low = first_step;
    for (std::uint32_t high = last_step; low < high;) {
      const std::uint32_t middle = (low + high + 1) / 2;
      steps[middle].first_index <= index ? low = middle : high = middle - 1;
    }
    const MipmapStep& step = steps[low];
    const std::uint32_t own = index - step.first_index, y = own / step.to.width;
    texels[step.to.first_texel + own] = shrunk_texel(set, step, own - y * step.to.width, y);
  }
};

}  // namespace

void make_mipmaps(Stream& stream, const TextureLayout& layout, DeviceBuffer<MipmapStep>& steps,
                  const TextureSet& set, View<Rgba8> texels) {
  Vector<MipmapStep> all;
  for (const auto& round : layout.rounds) all.insert(all.end(), round.begin(), round.end());
  ShrinkTexel shrink{set.arrays(), texels, steps.upload_own(stream, std::move(all))};
  for (const auto& round : layout.rounds) {
    shrink.last_step = shrink.first_step + round.size() - 1;
    launch("mipmaps", stream, texels_made(round), shrink);
    shrink.first_step += round.size();
  }
}

}  // namespace shadecast
