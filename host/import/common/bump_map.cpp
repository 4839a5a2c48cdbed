#include "import/common/bump_map.h"

#include "image/decode.h"
#include "import/common/words.h"

namespace shadecast {
namespace {

/// Whether most texels are unit vectors that leave the surface, and not greys.
bool looks_like_normals(const Image& image) {
  constexpr int side = 32;
  int normals = 0, used = 0;
  for (std::int64_t i = 0; i < side * side; ++i) {
    const Rgba8 texel = image.at(static_cast<int>(i % side * image.width / side),
                                 static_cast<int>(i / side * image.height / side));
    const glm::vec3 v = glm::vec3(texel.r, texel.g, texel.b) / 127.5f - 1.0f;
    const bool is_grey = std::abs(v.z - v.x) + std::abs(v.z - v.y) < 0.1f;
    // A baked atlas is black between its charts.
    used += v == glm::vec3(-1.0f) ? 0 : 1;
    normals += !is_grey && v.z > 0.0f && std::abs(glm::length(v) - 1.0f) < 0.25f ? 1 : 0;
  }
  return 2 * normals > used;
}

}  // namespace

bool holds_normals(Source& source, int image) {
  const SourceImage& file = source.asset.images[image];
  const std::string name = Path(file.name).filename();
  for (const char* hint : {"normal", "_nor.", "_nor_", "nrm", "_n."}) {
    if (contains(lower_case(name), hint)) return true;
  }
  try {
    if (looks_like_normals(decode_image(file.file.bytes, name, source.limits().texture_pixels)))
      return true;
  } catch (const Error& error) {
    source.repair("unreadable texture", error.what());
    return false;
  }
  source.repair("skipped bump map", name);
  return false;
}

}  // namespace shadecast
