#pragma once

#include "geometry/sphere.h"
#include "material/texture.h"

namespace shadecast {

/// A round soft light whose mean over the sphere is 1: a spherical Gaussian. Blurring one by
/// another adds their variances (Iwasaki et al. 2012).
HOST_DEVICE inline float softbox(glm::vec3 direction, glm::vec3 axis, float variance) {
  const float sharpness = 1.0f / variance;
  return 2.0f * sharpness / (1.0f - expf(-2.0f * sharpness)) *
         expf(sharpness * (glm::dot(direction, axis) - 1.0f));
}

/// The built-in surroundings, blurred for a roughness: a bright ceiling, a dim floor and three soft
/// boxes. Its mean is 1, so it shares out the ambient colour and adds nothing to it.
HOST_DEVICE inline float studio(glm::vec3 direction, float roughness) {
  // The variance of GGX's reflection lobe, levelling off at that of a cosine lobe, 0.47.
  const float alpha_squared = roughness * roughness * roughness * roughness;
  const float blur = 2.0f * alpha_squared / (1.0f + 3.25f * alpha_squared);
  const float horizon = 0.15f + 2.0f * sqrtf(blur);
  return 0.35f + 0.4f * smoothstep(-horizon, horizon, direction.y) +
         0.22f * softbox(direction, {-0.48f, 0.6f, 0.64f}, 0.07f + blur) +
         0.13f * softbox(direction, {0.8f, 0.0f, 0.6f}, 0.1f + blur) +
         0.10f * softbox(direction, {0.36f, 0.48f, -0.8f}, 0.06f + blur);
}

/// The user's panorama, blurred for evenly spaced roughnesses from 0 to 1. The last level is also
/// the irradiance over pi, because GGX at roughness 1 is a cosine lobe.
struct Panorama {
  View<const TextureLevel> levels;
  View<const glm::vec3> texels;

  HOST_DEVICE glm::vec3 sample_level(int index, glm::vec2 uv) const {
    const TextureLevel level = levels[index];
    // Seen from inside, longitude runs the other way; the middle of the image lies along -Z.
    const glm::vec2 at((1.5f - uv.x) * level.width - 0.5f, (1.0f - uv.y) * level.height - 0.5f);
    const int x = floor_to_int(at.x), y = floor_to_int(at.y);
    glm::vec3 sum(0.0f);
    for (int corner = 0; corner < 4; ++corner) {
      const int column = x + corner % 2, row = y + corner / 2;
      sum += (1.0f - fabsf(at.x - column)) * (1.0f - fabsf(at.y - row)) *
             texels[level.first_texel + wrapped(row, level.height, Wrap::clamp) * level.width +
                    wrapped(column, level.width, Wrap::repeat)];
    }
    return sum;
  }

  HOST_DEVICE glm::vec3 sample(glm::vec3 direction, float roughness) const {
    const glm::vec2 uv = sphere_uv(direction);
    const float level = saturated(roughness) * (levels.size() - 1);
    const int sharp = static_cast<int>(level);
    const glm::vec3 color = sample_level(sharp, uv);
    return level > sharp ? glm::mix(color, sample_level(sharp + 1, uv), level - sharp) : color;
  }
};

}  // namespace shadecast
