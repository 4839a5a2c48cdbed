#pragma once

#include "kernel/film/accumulate.h"
#include "kernel/film/pass_set.h"
#include "kernel/scene/scene_view.h"

namespace shadecast {

/// The mean of the environment over a pixel.
HOST_DEVICE inline glm::vec3 sky_behind(const SceneView& scene, const Camera& camera,
                                        glm::ivec2 pixel) {
  constexpr int taps = 4, lattice_step = 3;
  glm::vec3 sum(0.0f);
  NOT_UNROLLED
  for (int i = 0; i < taps; ++i) {
    const Ray ray = camera.ray_through(glm::vec2(pixel) + sample_offset(i, taps, lattice_step));
    sum += glm::min(scene.environment.backdrop(ray.direction), scene.image.brightest_sample);
  }
  return sum / static_cast<float>(taps);
}

/// Linear light with the exposure and straight alpha, over the background.
HOST_DEVICE inline glm::vec4 float_color_of(glm::vec4 mean, const ImageSettings& image) {
  mean = {glm::vec3(mean) * image.gain, mean.a};
  mean += (1.0f - mean.a) * image.background.a * glm::vec4(glm::vec3(image.background), 1.0f);
  if (!(mean.a > 0.0f)) return glm::vec4(0.0f);
  const glm::vec3 color = glm::vec3(mean) / mean.a;
  return {image.linear ? color : srgb_to_linear(color), min(mean.a, 1.0f)};
}

/// The film's last step, for any picture. The fast paths leave it out unless the image
/// `is_composited`. `sum` is that of the pixel's premultiplied samples, and `offset` its place.
HOST_DEVICE_APART inline void store_picture(const SceneView& scene, const Camera& camera,
                                            glm::ivec2 pixel, glm::vec4 sum,
                                            const PassImages& images, std::size_t offset) {
  const ImageSettings& image = scene.image;
  const auto samples = static_cast<float>(image.samples);
  if (image.shows_sky && sum.a < samples)
    sum = {glm::vec3(sum) + (samples - sum.a) * sky_behind(scene, camera, pixel), samples};
  if (image.stores_floats)
    return images.store(Pass::float_color, offset, float_color_of(sum / samples, image));
  FilmPixel<feature::tone_map> film(image, true);
  film.add(sum);
  images.store(picture_pass, offset, film.develop());
}

}  // namespace shadecast
