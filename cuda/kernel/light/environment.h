#pragma once

#include "kernel/geometry/camera.h"
#include "kernel/light/surroundings.h"
#include "kernel/material/texture.h"

namespace shadecast {

/// A panorama that the camera sees has this level too, after those for each roughness. It keeps the
/// file's detail and its suns.
inline constexpr int backdrop_level = 7;

/// The light that comes from no lamp.
struct Environment {
  glm::vec3 ambient{0.0f};  ///< Counts only without a panorama.
  bool is_even = false;     ///< Or else `pbr` reflects the studio.
  bool studio_follows_camera = false;
  glm::vec3 panorama_tint{1.0f};
  glm::mat3 to_panorama{1.0f};
  int sampled_level = 0;  ///< Of the panorama, that paths see. The bake needs no sharp one.
};

/// Inverts a CDF of `count` entries that starts at `first`: returns the first entry above `u`. `u`
/// is rescaled to its place within that entry, and `pmf` is multiplied by the entry's probability.
HOST_DEVICE inline int sample_cdf(View<const float> cdf, std::size_t first, int count, float& u,
                                  float& pmf) {
  int low = 0;
  // The steps do not depend on `u`, so a CPU mispredicts none.
  for (int left = count; left > 1; left -= left / 2) {
    low += cdf[first + low + left / 2 - 1] > u ? 0 : left / 2;
  }
  const float before = low > 0 ? cdf[first + low - 1] : 0.0f, own = cdf[first + low] - before;
  u = saturated((u - before) / own);
  pmf *= own;
  return low;
}

HOST_DEVICE inline float studio(glm::vec3 direction, float roughness) {
  return studio(direction.x, direction.y, direction.z, roughness);
}

/// The environment in one direction, as paths see it.
struct SkySample {
  glm::vec3 direction;
  glm::vec3 radiance;
  float pdf = 0.0f;  ///< By solid angle.
};

struct EnvironmentView : Environment {
  View<const TextureLevel> levels;
  View<const glm::vec3> texels;
  /// For the sampled level: the conditional CDF of each row, and then the marginal CDF over
  /// the rows. Empty if the integrator does not sample it, or the panorama is black.
  View<const float> cdf;

  HOST_DEVICE bool has_panorama() const { return !levels.empty(); }

  HOST_DEVICE PanoramaArrays panorama_arrays() const {
    return {levels.data(), reinterpret_cast<const float*>(texels.data()),
            static_cast<int>(levels.size())};
  }

  HOST_DEVICE_APART glm::vec3 panorama(glm::vec3 direction, float roughness) const {
    const PanoramaArrays arrays = panorama_arrays();
    const glm::vec3 d = to_panorama * direction;
    return panorama_tint * glm::vec3(to_vector(panorama_at(&arrays, d.x, d.y, d.z, roughness)));
  }

  /// The panorama, or else the even sky.
  HOST_DEVICE glm::vec3 sky(glm::vec3 direction, float roughness) const {
    return has_panorama() ? panorama(direction, roughness) : ambient;
  }

  /// The same, as the camera sees it.
  HOST_DEVICE glm::vec3 backdrop(glm::vec3 direction) const {
    return has_panorama() ? panorama_at_level(place_of(direction), backdrop_level) : ambient;
  }

  /// The texture coordinates of a direction.
  HOST_DEVICE glm::vec2 place_of(glm::vec3 direction) const {
    const glm::vec3 d = to_panorama * direction;
    return {panorama_u(d.x, d.z), panorama_v(d.x, d.y, d.z)};
  }

  HOST_DEVICE glm::vec3 panorama_at_level(glm::vec2 place, int level) const {
    const PanoramaArrays arrays = panorama_arrays();
    return panorama_tint * glm::vec3(to_vector(panorama_level(&arrays, level, place.x, place.y)));
  }

  /// As `sky`, but for the studio where `pbr` has it.
  HOST_DEVICE glm::vec3 around(const Camera& camera, glm::vec3 direction, float roughness) const {
    if (has_panorama() || is_even) return sky(direction, roughness);
    return ambient * studio(direction * studio_axes(camera), roughness);
  }

  HOST_DEVICE glm::mat3 studio_axes(const Camera& camera) const {
    return studio_follows_camera ? glm::mat3(camera.right, camera.up, -camera.forward)
                                 : glm::mat3(1.0f);
  }

  /// A direction in proportion to the panorama's light.
  HOST_DEVICE SkySample sample(glm::vec2 u) const {
    const int width = levels[sampled_level].width, height = levels[sampled_level].height;
    float pmf = 1.0f;
    const int row = sample_cdf(cdf, width * height, height, u.y, pmf);
    const int column = sample_cdf(cdf, row * width, width, u.x, pmf);
    const glm::vec2 place((column + u.x) / width, 1.0f - (row + u.y) / height);
    const glm::vec2 polar = around_circle(0.5f * (row + u.y) / height);
    const glm::vec2 around = around_circle(place.x - 0.5f);
    return {glm::vec3(polar.y * around.y, polar.x, -polar.y * around.x) * to_panorama,
            panorama_at_level(place, sampled_level), density(pmf, polar.y)};
  }

  /// What `sample` gives when it chooses that direction, or else the even sky. The density is left
  /// at 0 unless it `is_sampled`.
  HOST_DEVICE SkySample along(glm::vec3 direction, bool is_sampled) const {
    if (!has_panorama()) return {direction, ambient};
    const glm::vec2 place = place_of(direction);
    const glm::vec3 light = panorama_at_level(place, sampled_level);
    if (!is_sampled || cdf.empty()) return {direction, light};
    const int width = levels[sampled_level].width, height = levels[sampled_level].height;
    const glm::vec3 d = to_panorama * direction;
    const auto cell = [](float fraction, int count) {
      return static_cast<int>(min(max(fraction, 0.0f) * count, count - 1.0f));
    };
    const int row = cell(1.0f - place.y, height), column = cell(place.x, width);
    const auto own = [&](int first, int i) {
      return cdf[first + i] - (i > 0 ? cdf[first + i - 1] : 0.0f);
    };
    return {
        direction, light,
        density(own(width * height, row) * own(row * width, column), sqrtf(d.x * d.x + d.z * d.z))};
  }

 private:
  HOST_DEVICE float density(float pmf, float sine) const {
    return pmf * levels[sampled_level].width * levels[sampled_level].height /
           (2.0f * pi * pi * max(sine, 1e-6f));
  }
};

}  // namespace shadecast
