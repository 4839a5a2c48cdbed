#pragma once

#include "cpu/lane_surfaces.h"
#include "kernel/integrator/state.h"

namespace shadecast {

/// `SupersampledReader` in SIMD lanes. It reads a `pbr` material's maps for a whole batch of
/// triangles' points, one map at a time, so that their cache misses overlap.
class LaneMaps {
 public:
  /// Not for maps that magnify without filtering.
  static bool serves(const Material& material) {
    return material.model == Model::pbr && !material.has_nearest_map && !material.albedo_from_ramp;
  }

  /// `sites` are those of the batch. It also starts their radiance with the emission.
  void read(const SceneView& scene, const Material& material, const ShadingSite* const* sites,
            SurfaceBatch& surfaces, Lanes<PbrInputs>& inputs);

 private:
  struct Lane;

  void read_map(const TextureSet& textures, const TextureMap& map, bool is_color,
                const SurfaceBatch& surfaces, Lanes<glm::vec4>& texels) const;
  void find_inputs(const Material& material, SurfaceBatch& surfaces,
                   Lanes<PbrInputs>& inputs) const;

  static constexpr std::size_t map_count =
      (sizeof(Material) - offsetof(Material, color_map)) / sizeof(TextureMap);

  int max_taps_ = 0;
  Lanes<float> tap_counts_{};
  Lanes<glm::vec2> taps_[max_sharing_samples] = {};  ///< As `ShadingSite::taps` gives them.
  Lanes<glm::mat3x2> to_texture_{};

  Lanes<glm::vec4> texels_[map_count] = {};  ///< In the order of a material's members.
  bool is_white_[map_count] = {};            ///< As those of a map that is absent.
  Lanes<glm::vec4> vertex_colors_{}, tangents_{}, coat_tangents_{};
};

}  // namespace shadecast
