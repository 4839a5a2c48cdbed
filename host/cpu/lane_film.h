#pragma once

#include <span>

#include "kernel/film/image_settings.h"
#include "kernel/material/rgba8.h"

namespace shadecast {

/// The picture's pixels, from the sums of their samples.
void develop_all(const ImageSettings& image, std::span<glm::vec4> sums, Rgba8* pixels);

}  // namespace shadecast
