#pragma once

#include <map>
#include <span>

#include "asset/asset.h"
#include "io/limits.h"
#include "kernel/scene/scene_data.h"

namespace shadecast {

struct DecodedTexture {
  TextureImage image;  ///< Without texels if decoding failed.
  bool translucent = false;
  bool from_linear = false;  ///< The file's values were encoded as sRGB.
  std::string problem;
};

/// Keeps the last scene's decoded images, so that a changed material decodes nothing again.
class TextureCache {
 public:
  /// Decodes in parallel. Throws only for images past the limit, and before it decodes any.
  std::vector<DecodedTexture> decode(std::span<const SourceImage* const> images,
                                     const Limits& limits);

  std::shared_ptr<const PanoramaImage> panorama(const SourceImage& image, Integrator integrator,
                                                bool is_visible, const Limits& limits);

 private:
  struct Entry {
    Blob file;
    DecodedTexture decoded;
  };

  std::map<std::string, Entry> entries_;
  Blob panorama_file_;
  Integrator panorama_integrator_ = Integrator::direct;
  std::shared_ptr<const PanoramaImage> panorama_;
};

}  // namespace shadecast
