#pragma once

#include "cpu/lane_maps.h"
#include "cpu/lane_shading.h"
#include "cpu/lane_surfaces.h"
#include "kernel/wavefront/light_wave.h"

namespace shadecast {

/// The triangles and vertices of a larger mesh are fetched ahead of their use.
inline constexpr std::size_t max_cached_triangles = 1 << 14;

/// The CPU's shade stage. It sorts a wave's points by material, and takes each batch through one
/// step at a time: surfaces, maps and light. They run in SIMD lanes, but for the maps under
/// `direct`.
class BatchShader {
 public:
  /// The points are all of one view.
  void shade(const Frame& frame, const Wave& wave, Indices points);
  /// `FindSurfaces`, in lanes for the triangles that the rasteriser has found.
  void find_surfaces(const Frame& frame, const WaveStage& points);

 private:
  /// How the surfaces are found.
  enum class Source : std::uint8_t { camera, chain, sphere };

  struct Batch {
    std::uint32_t material = 0;
    Source source = Source::camera;
    int count = 0;
    std::uint32_t points[batch_size];
  };

  const WavePoint& point(const Batch& batch, int i) const { return (*wave_)[batch.points[i]]; }

  void shade(Batch& batch);
  void store_surfaces(Batch& batch);
  void place_on_triangles(const Batch& batch, bool mapped);
  void place_on_spheres(const Batch& batch);
  void read_material(const Batch& batch, const Material& material, bool mapped);
  void shade_classic(const Batch& batch, const LaneBatch& lanes, Model model);
  template <class Ambient>
  void shade_pbr(const Batch& batch, const LaneBatch& lanes, const Material& material,
                 PbrPoints<LaneBatch, Ambient>& pbr);
  void store(const Batch& batch);

  const Frame* frame_ = nullptr;
  const Wave* wave_ = nullptr;
  const Camera* camera_ = nullptr;
  Batch batches_[32];

  // The batch in hand.
  SurfaceBatch surfaces_{};
  LaneMaps maps_;
  Lanes<Reflectance> reflectance_{};
  Lanes<glm::vec3> smooth_normal_{};
  Lanes<PbrInputs> inputs_{};
  Lanes<float> occlusion_{};
  PbrPoints<LaneBatch, DirectAmbient> direct_{};
  PbrPoints<LaneBatch, BakedAmbient> baked_{};
};

}  // namespace shadecast
