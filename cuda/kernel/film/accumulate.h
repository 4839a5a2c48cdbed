#pragma once

#include "kernel/film/image_settings.h"
#include "kernel/geometry/features.h"
#include "kernel/material/color.h"

// From the layers that each sample sees to the bytes of a pixel.

namespace shadecast {

/// Less light than this changes no byte: it is a third of the darkest sRGB level.
inline constexpr float negligible = 1e-4f;

/// One ray's layers so far: it sees sum + through * (what lies behind them).
struct LayerSum {
  glm::vec3 sum{0.0f};
  glm::vec3 through{1.0f};

  HOST_DEVICE bool ended() const { return largest(absolute(through)) <= negligible; }

  HOST_DEVICE void add(glm::vec3 color, glm::vec3 passed) {
    sum += through * color;
    through *= passed;
  }

  /// Premultiplied, over the background. Light that was added to nothing gets the least alpha that
  /// can hold it.
  HOST_DEVICE glm::vec4 over(glm::vec4 background) const {
    const glm::vec3 color = saturated(sum + through * glm::vec3(background) * background.a);
    const float uncovered = (through.x + through.y + through.z) / 3.0f * (1.0f - background.a);
    return {color, saturated(max(1.0f - uncovered, largest(color)))};
  }
};

/// The pixel for a premultiplied colour. One that rounds to no alpha has no colour either.
HOST_DEVICE inline Rgba8 resolve(glm::vec4 premultiplied, bool encode_srgb) {
  const float scale = premultiplied.a * 255.0f < 0.5f ? 0.0f : 1.0f / premultiplied.a;
  return to_bytes({glm::vec3(premultiplied) * scale, premultiplied.a}, encode_srgb);
}

/// From a mean of light to the colour that the picture shows, both premultiplied.
HOST_DEVICE inline glm::vec4 developed_in_line(glm::vec4 mean, const ImageSettings& image) {
  if (!(mean.a > 0.0f)) return glm::vec4(0.0f);
  glm::vec3 color = glm::vec3(mean) * (image.gain / mean.a);
  if (image.tone_map != ToneMap::none) {
    color = tone_mapped(image.tone_map, image.linear ? color : srgb_to_linear(color));
    if (image.linear) color = display_to_linear(color);
  }
  return {saturated(color) * mean.a, mean.a};
}

/// The same, for kernels that have enough code already.
HOST_DEVICE_APART inline glm::vec4 developed(glm::vec4 mean, const ImageSettings& image) {
  return developed_in_line(mean, image);
}

/// Averages one pixel's samples. Only users' shaders make layers that are `tinted`: they may filter
/// the background or add to it, so each sample has to meet it alone. The background is not light,
/// and no tone map changes it.
template <Features features, bool tinted = false>
class FilmPixel {
 public:
  /// Only the picture has a background.
  HOST_DEVICE FilmPixel(const ImageSettings& image, bool is_picture)
      : image_(image), is_picture_(is_picture) {}

  HOST_DEVICE void add(glm::vec4 premultiplied) requires(!tinted) { sum_ += premultiplied; }

  HOST_DEVICE void add(const LayerSum& sample) requires tinted {
    sum_ += develops() ? glm::vec4(sample.sum, sample.over(glm::vec4(0.0f)).a)
                       : sample.over(background());
  }

  HOST_DEVICE glm::vec4 sum() const { return sum_; }

  /// What is no colour stays linear.
  HOST_DEVICE Rgba8 develop(bool is_color = true) const {
    glm::vec4 mean = sum_ * (1.0f / image_.samples);
    if (develops()) mean = developed(mean, image_);
    if (is_picture_ && (!tinted || develops())) {
      mean += (1.0f - mean.a) * background().a * glm::vec4(glm::vec3(background()), 1.0f);
    }
    return resolve(mean, is_color && image_.linear);
  }

 private:
  HOST_DEVICE bool develops() const {
    return has(features, feature::tone_map) && is_picture_ && image_.is_developed();
  }

  HOST_DEVICE glm::vec4 background() const {
    return is_picture_ ? image_.background : glm::vec4(0.0f);
  }

  const ImageSettings& image_;
  bool is_picture_;
  glm::vec4 sum_{0.0f};
};

}  // namespace shadecast
