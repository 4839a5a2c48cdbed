#pragma once

#include <algorithm>
#include <span>

#include "kernel/scene/scene_data.h"

namespace shadecast {

/// Makes views of host arrays, for code that runs on the CPU alone.
struct HostMemory {
  template <class Array>
  static auto view(Array& array) {
    const std::span values(array);
    return View<typename decltype(values)::element_type>(values.data(), values.size());
  }

  /// Copies the images into `texels`, and makes their mipmaps. `for_rows(count, make)` must call
  /// `make` with each row's number.
  template <class ForRows>
  static TextureSet lay_out(const Vector<TextureImage>& images, const TextureLayout& layout,
                            Vector<Rgba8>& texels, ForRows for_rows) {
    texels.resize(layout.texel_count);
    const TextureSet set{view(layout.textures), view(layout.levels), view(texels),
                         view(layout.srgb_table)};
    for (std::size_t i = 0; i < images.size(); ++i) {
      const TextureLevel& base = layout.levels[layout.textures[i].first_level];
      std::ranges::copy(*images[i].texels, texels.data() + base.first_texel);
    }
    const TextureArrays arrays = set.arrays();
    for (const Vector<MipmapStep>& round : layout.rounds) {
      for (const MipmapStep& step : round) {
        for_rows(step.to.height, [&](std::size_t y) {
          Rgba8* row = &texels[step.to.first_texel + y * step.to.width];
          for (int x = 0; x < step.to.width; ++x) row[x] = shrunk_texel(arrays, step, x, y);
        });
      }
    }
    return set;
  }
};

}  // namespace shadecast
