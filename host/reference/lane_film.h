#pragma once

#include <span>

#include "film/image_settings.h"
#include "material/rgba8.h"

namespace shadecast {

/// The picture's pixels, from the sums of their samples.
void develop_all(const ImageSettings& image, std::span<const glm::vec4> sums, Rgba8* pixels);

}  // namespace shadecast
