#include "scene/look/texture_cache.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "image/decode.h"
#include "io/error.h"
#include "scene/look/panorama.h"

namespace shadecast {
namespace {

bool same_bytes(const Blob& a, const Blob& b) {
  return a.bytes.size() == b.bytes.size() &&
         (a.bytes.data() == b.bytes.data() || a.bytes == b.bytes);
}

DecodedTexture decode_one(const SourceImage& source, const ImageHeader& header,
                          const Limits& limits) {
  try {
    Image image = decode_image(source.file.bytes, source.name, limits.texture_pixels);
    const bool translucent =
        header.has_alpha && std::any_of(image.pixels.begin(), image.pixels.end(),
                                        [](Rgba8 texel) { return texel.a != 255; });
    return {{.width = image.width,
             .height = image.height,
             .texels = std::make_shared<const Vector<Rgba8>>(std::move(image.pixels))},
            translucent,
            header.is_linear};
  } catch (const Error& error) {
    return {.problem = error.what()};
  }
}

}  // namespace

std::vector<DecodedTexture> TextureCache::decode(std::span<const SourceImage* const> images,
                                                 const Limits& limits) {
  std::vector<DecodedTexture> decoded(images.size());
  std::vector<ImageHeader> headers(images.size());
  double total = 0;
  for (std::size_t i = 0; i < images.size(); ++i) {
    try {
      headers[i] = read_image_header(images[i]->file.bytes, images[i]->name);
    } catch (const Error& error) {
      decoded[i].problem = error.what();
    }
    const double pixels = static_cast<double>(headers[i].width) * headers[i].height;
    limits.texture_pixels.require(pixels, images[i]->name);
    limits.texture_pixels.require(std::ceil((total += pixels) / 4.0),
                                  images[i]->name + ": a quarter of all textures so far");
  }
  tbb::parallel_for(std::size_t{0}, images.size(), [&](std::size_t i) {
    if (!decoded[i].problem.empty()) return;
    const auto known = entries_.find(images[i]->name);
    decoded[i] = known != entries_.end() && same_bytes(known->second.file, images[i]->file)
                     ? known->second.decoded
                     : decode_one(*images[i], headers[i], limits);
  });
  entries_.clear();
  for (std::size_t i = 0; i < images.size(); ++i) {
    entries_[images[i]->name] = {images[i]->file, decoded[i]};
  }
  return decoded;
}

std::shared_ptr<const PanoramaImage> TextureCache::panorama(const SourceImage& image,
                                                            Integrator integrator, bool is_visible,
                                                            const Limits& limits) {
  if (!panorama_ || integrator != panorama_integrator_ || !same_bytes(panorama_file_, image.file) ||
      (is_visible && panorama_->levels.size() <= backdrop_level)) {
    panorama_ = std::make_shared<const PanoramaImage>(
        prepare_panorama(decode_hdr_image(image.file.bytes, image.name, limits.texture_pixels),
                         integrator, is_visible));
    panorama_file_ = image.file;
    panorama_integrator_ = integrator;
  }
  return panorama_;
}

}  // namespace shadecast
