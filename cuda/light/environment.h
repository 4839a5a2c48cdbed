#pragma once

#include "geometry/camera.h"
#include "light/surroundings.h"
#include "material/texture.h"

namespace shadecast {

/// The light that comes from no lamp.
struct Environment {
  glm::vec3 ambient{0.0f};  ///< Counts only without a panorama.
  bool studio_follows_camera = false;
  glm::vec3 panorama_tint{1.0f};
  glm::mat3 to_panorama{1.0f};
};

struct EnvironmentView : Environment {
  View<const TextureLevel> levels;
  View<const glm::vec3> texels;

  HOST_DEVICE bool has_panorama() const { return !levels.empty(); }

  HOST_DEVICE PanoramaArrays panorama_arrays() const {
    return {levels.data(), reinterpret_cast<const float*>(texels.data()),
            static_cast<int>(levels.size())};
  }

  HOST_DEVICE glm::vec3 panorama(glm::vec3 direction, float roughness) const {
    const PanoramaArrays arrays = panorama_arrays();
    const glm::vec3 d = to_panorama * direction;
    return panorama_tint * glm::vec3(to_vector(panorama_at(&arrays, d.x, d.y, d.z, roughness)));
  }

  HOST_DEVICE glm::vec3 in_studio(const Camera& camera, glm::vec3 direction,
                                  float roughness) const {
    if (studio_follows_camera) direction = camera.to_camera(direction);
    return ambient * studio(direction.x, direction.y, direction.z, roughness);
  }
};

}  // namespace shadecast
